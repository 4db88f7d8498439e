"""Adds an empty batch to the store, for a sheet or an import to fill."""

import secrets
import time

from camel_core.log.experiments import Experiment
from camel_core.log.specs import Spec
from camel_core.store.batches import Batch
from camel_core.store.runs import Store
from camel_core.text import well_formed


def new_batch_id() -> str:
    return f"b{secrets.token_hex(4)}"


def insert_batch(
    store: Store, batch_id: str, name: str, spec: Spec, source: str, experiment: Experiment | None = None
) -> Batch:
    """Stores a batch with no rows. `source` is "sheet", or PARTIAL for an import."""
    created, name, experiment = time.time(), well_formed(name), experiment or Experiment()
    row = {"id": batch_id, "owner": store.owner, "created": created, "name": name, "source": source}
    row |= {"size": 0, "spec": spec.model_dump_json(), "experiment": experiment.model_dump_json()}
    with store.database.transaction():
        store.database.insert("batches", row)
        store.attachments.keep(spec.files, batch=batch_id)
    imported = source != "sheet"
    return Batch(
        store, batch_id, created, name, size=0, imported=imported, stored_spec=spec, experiment=experiment
    )
