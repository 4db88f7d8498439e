"""The base class of the JSON replies that a model is asked for."""

from pydantic import BaseModel, ConfigDict


class JsonReply(BaseModel):
    """Its schema asks for no other fields, but a reply that has some is still read.

    A subclass's name and docstring are part of its schema, and so are sent to the model.
    """

    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})
