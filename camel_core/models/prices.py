"""What a call cost, from the price list that ships with genai-prices."""

from camel_core.log.events import Usage
from camel_core.models.connection import Connection


def cost_of(connection: Connection, usage: Usage, cache_written: int = 0) -> float | None:
    """In US dollars. A local model is free; any other unlisted price is unknown, not zero.

    `cache_written` is the part of the input that was put in a cache, which costs extra.
    """
    if connection.local:
        return 0.0
    if not connection.priced_as or usage.input_tokens is None:
        return None
    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        cache_read_tokens=usage.cached_tokens or 0,
        cache_write_tokens=cache_written,
        output_tokens=usage.output_tokens or 0,
    )
    try:
        price = genai_prices.calc_price(counts, _listed_name(connection), provider_id=connection.priced_as)
    except (LookupError, ValueError):
        return None
    return float(price.total_price)


def _listed_name(connection: Connection) -> str:
    name = connection.name.partition(":")[2]
    # Google takes a model's name with or without its publisher, and the list has it without.
    return name.rpartition("/")[2] if connection.priced_as == "google" else name
