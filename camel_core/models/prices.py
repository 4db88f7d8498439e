"""What a call cost, from the price list that ships with genai-prices."""

from camel_core.models.connection import Connection
from camel_core.record.events import Usage


def cost_of(connection: Connection, usage: Usage) -> float | None:
    """In US dollars. A local model is free; any other unlisted price is unknown, not zero."""
    if connection.local:
        return 0.0
    if not connection.priced_as or usage.input_tokens is None:
        return None
    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        cache_read_tokens=usage.cached_tokens or 0,
        output_tokens=usage.output_tokens or 0,
    )
    try:
        price = genai_prices.calc_price(
            counts, connection.name.partition(":")[2], provider_id=connection.priced_as
        )
    except (LookupError, ValueError):
        return None
    return float(price.total_price)
