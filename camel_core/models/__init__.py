"""From a model's name to a LangChain chat model, and what its errors mean."""
