"""The words by which a question says what is to be worked out."""

import re

CUES = {
    "average": r"averag\w*|mean|avg|typical\w*|usual\w*|durchschnitt\w*|moyen\w*|promedio|medi[ao]",
    "median": r"median\w*|médian\w*",
    "total": r"totals?|sum|altogether|overall|combined|in all|adds? up|insgesamt|gesamt\w*|summe|somme|suma",
    "count": r"how many|how often|number of|count|wie viele|anzahl|nombre de|cu[aá]nt[ao]s",
    "distinct": r"different|distinct|unique|separate|verschiedene\w*|différente?s|distint[ao]s",
    "share": r"(?:what|which) (?:percent\w*|share|proportion|fraction)|(?:percentage|share|proportion) of",
    "last": r"latest|last|newest|most recent\w*",
    "first": r"earliest|first",
    "low": r"least(?: expensive)?|fewest|worst|min(?:imum)?|bottom|niedrigste\w*|kleinste\w*"
    r"|(?:low|small|cheap|short|light|young|cold|quick|fast|near|clos|quiet|rar)est",
    "high": r"most(?: expensive)?|best|max(?:imum)?|top|peak|höchste\w*|größte\w*|meisten"
    r"|(?!(?:north|south)?west|interest|request|guest|harvest|forest|invest|contest|protest)\w{3,}est",
    # What none of the queries on offer can work out.
    "beyond": r"difference|ratio|gr[eo]w(?:th|s|ing)?|grown(?!.ups?)|chang\w+|increas\w+|decreas\w+"
    r"|trend|correlat\w+|deviation|why|second|twice|than|forecast|predict\w*"
    r"|(?:above|below|over|under)(?= (?:the )?(?:average|mean|median))",
}
# What a query has that takes a cue up.
SIGNS = {
    "average": r"AVG\(",
    "median": r"MEDIAN\(",
    "total": r"(?:SUM|COUNT)\(",
    "count": r"\w\(",
    "share": r"100\.0",
    "last": r"DESC",
    "first": r"ASC",
    "low": r"MIN\(|ASC",
    "high": r"MAX\(|DESC",
}
# Words that add up over a group, where "cheapest" or "longest" is said of one row, and words that may.
ADDITIVE = r"(?i)most|least|fewest|best|worst|top|bottom|busiest|quietest|rarest|meisten"
EITHER = r"(?i)(?:high|low|larg|small|bigg|great)est|max(?:imum)?|min(?:imum)?"
ROWS = r"(?:rows|records|entries|lines|times)\b"

QUANTITY = r"units|quantity|qty|count|number|items|pieces|copies|sold|stock|menge|anzahl"
PEOPLE = (
    r"people|persons|passengers|visitors|guests|customers|pupils|students|attend\w+|participants|members"
    r"|audience|crowd|covers|head_?count"
)
_OF_MONEY = (
    r"cheap\w*|expensive|dear\w*|pric\w*|spen[dt]\w*|pa(?:y|id)|earn\w*|cost\w*|worth|money|income|takings"
    r"|sales|turnover|revenue|bill\w*|charg\w*|rais\w*|how much"
)
_MONEY = (
    r"[$€£]|price|cost|amount|revenue|sales|total|value|fee|pa(?:y|id)|salary|wage|rent|spen[dt]|income"
    r"|takings|fare|charge|eur|usd|gbp|betrag|preis|umsatz"
)
# What a question says of a measure that it does not name, and what such a column is called.
MEASURES = {
    _OF_MONEY: _MONEY,
    r"(?:long|short|slow|fast|quick)\w*|time": r"time|duration|length|sec|min|hour|day|night|week|month|wait",
    r"heav\w*|light\w*|weigh\w*": r"weight|mass|kg|gram|tonne|lbs",
    r"far|farthest|furthest|nearest|closest|distance": r"distance|km|mile|metre|meter",
    r"old\w*|young\w*": r"\bage",
    r"happ[iy]\w*|satisf\w*|liked?|pleased|good|well": r"rating|score|stars|satisf",
    PEOPLE: PEOPLE,
    r"how many|sold|sell\w*": QUANTITY,
}
_PLACES = (
    r"place|location|site|point|branch|shop|store|depot|station|venue|room|field|area|district|region|town"
    r"|city|country|neighbou?rhood|destination|zone"
)
_PARTIES = (
    r"client|customer|buyer|supplier|seller|vendor|merchant|company|firm|person|staff|employee|owner|team"
)
# The same for a label that it asks for.
LABELS = {f"where|{_PLACES}": _PLACES, f"who|{_PARTIES}": rf"{_PARTIES}|name|[eo]r$"}
AN_ID = re.compile(r"(?:^|_)(?:id|no|nr|year|code|zip|phone)$|_number$")
A_RATE = re.compile(r"(?:^|_)(?:per|rate|rating|score|age|percent|unit_price|temperature)(?:_|$)")
# Words that a query may pass over.
FILLER = frozenset(
    "row rows record records entry entries line lines table file files sheet spreadsheet data attached "
    "value values figure amount much many tell give find know need want show list please work calculate "
    "made make get got take took taken single one per every times time ever recorded listed happened came "
    "everyone everybody everything "
    "come go went like would could us also across whole often common frequent popular".split()
)
