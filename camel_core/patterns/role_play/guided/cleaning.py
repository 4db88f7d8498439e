"""The item that cleans a table: a small model's choices, and the check that no row went missing."""

from collections import Counter

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.steps import Steps
from camel_core.checks import met, unchecked, unmet
from camel_core.log.events import Verdict
from camel_core.log.result import literal
from camel_core.patterns.role_play.guided.item import BY_CODE, Item
from camel_core.patterns.role_play.guided.material import Asking
from camel_core.patterns.schemas import TEXT, Schema, array, json_sampling, one_of, record
from camel_core.replies.fences import prose_of
from camel_core.replies.loose_json import structured
from camel_core.text import paragraphs, shorten
from camel_core.workspace.cleaned import changes_path
from camel_core.workspace.cleaning import Choices, as_csv, cleaned
from camel_core.workspace.contents import Cell, Table
from camel_core.workspace.database import database_of
from camel_core.workspace.query_errors import QueryError
from camel_core.workspace.reading import read
from camel_core.workspace.schema import by_relevance
from camel_core.workspace.spellings import other_spellings
from camel_core.workspace.table_changes import Comparison, compare

# A column with no more different values is shown whole, and may be respelt.
FEW_VALUES = 20
VALUES_SHOWN = 6
LINES_SHOWN = 24
NONE_REMOVED = "You asked for rows to be removed, and none was."


def table_to_clean(item: Item) -> Table:
    """Picks the sheet that shares most words with the item, or else the largest.

    If an earlier item has cleaned that sheet, the cleaned copy is returned.
    """
    earlier = [line.path for line in item.state.requirements[: item.position] if line.kind == "clean"]
    paths = {*earlier, *map(changes_path, filter(None, earlier))}
    earlier_files = {path: text for path, text in item.state.files.items() if path in paths}
    database = database_of(item.spec.files, earlier_files)
    originals = database.tables[: len(database.current)]
    sheets = sorted(
        (table for table in originals if not table.is_in_text), key=lambda table: -len(table.rows)
    )
    table = by_relevance(sheets, item.asked)[0]
    return database.cleaned.get(table.name, table)


def cleaning_request(item: Item) -> Asking:
    """Shows a small model each text column's values, and asks which are to be spelt alike."""
    table, lines, columns = table_to_clean(item), [], dict[str, Schema]()
    for at, column in enumerate(table.columns):
        if column.kind != "text" or column.position is None:
            continue
        values = _commonest_first([row[at] for row in table.rows])
        # Names and notes are mostly all different, and two that look alike need not be one.
        is_a_category = 1 < len(values) <= min(FEW_VALUES, 0.6 * len(table.rows))
        shown = values if is_a_category else values[:VALUES_SHOWN]
        lines.append(f"{column.name}: {' | '.join(shorten(value, 60) for value in shown)}")
        choices: Schema = {"same_case": {"type": "boolean"}}
        if doubtful := other_spellings(values, is_a_category, item.asked):
            options = {value: one_of([value, *others]) for value, others in doubtful.items()}
            choices["spellings"] = record(options)
        columns[column.name] = record(choices)
    fields = {"columns": record(columns)}
    examples = item.prompts.examples("guided/clean_examples", in_any_language=True)
    if item.requirement.material:  # the person asked for rows to go
        examples = [*examples, *item.prompts.examples("guided/clean_removal_examples", in_any_language=True)]
        fields |= _removal_fields(table)
        lines += _columns_of_figures(table)
    agent = CAMELAgent(item.prompts("guided/clean_system"), role=item.spec.assistant, examples=examples)
    removal = "" if item.requirement.material in item.cue else item.requirement.material
    cue = paragraphs("\n".join(lines), removal, item.cue)
    return Asking(agent, cue, json_sampling(record(fields), max_tokens=2000), tools=None)


def _commonest_first(cells: list[Cell]) -> list[str]:
    """Lists a column's different values. Of those that differ only in case, the commonest stands for all."""
    counts = Counter(" ".join(str(cell).split()) for cell in cells if cell is not None)
    commonest: dict[str, str] = {}
    for value, _ in counts.most_common():
        commonest.setdefault(value.casefold(), value)
    return list(commonest.values())


def _removal_fields(table: Table) -> Schema:
    """Returns the fields of the reply that say which rows are to go."""
    columns = enumerate(table.columns)
    with_gaps = [column.name for at, column in columns if any(row[at] is None for row in table.rows)]
    if_empty = {"remove_if_empty": array(one_of(with_gaps), maxItems=len(with_gaps))} if with_gaps else {}
    return {"remove_duplicates": {"type": "boolean"}, **if_empty, "remove_where": TEXT}


def _columns_of_figures(table: Table) -> list[str]:
    """Shows a few values of each column that is not text, so that a condition can name it."""
    lines = []
    for at, column in enumerate(table.columns):
        if column.kind != "text":
            values = dict.fromkeys(row[at] for row in table.rows)
            shown = [str(value) for value in values if value is not None][:VALUES_SHOWN]
            lines.append(f"{column.name}: {' | '.join([*shown, 'NULL'] if None in values else shown)}")
    return lines


def cleaning_facts(item: Item, answer: str) -> Steps[Verdict]:
    """Cleans the table as the answer chose, compares it with the original, and lists the changes."""
    table, prose = table_to_clean(item), prose_of(answer)
    choices = None if item.made_files else structured(answer, Choices)
    if choices:
        if why := (yield from _write_cleaned(item, table, choices)):
            return item.verdict(unmet(BY_CODE, item.text, why), "The table could not be cleaned.")
        prose = ""
    made = [path for path in item.made_files if path.lower().endswith(".csv")]
    if not made and item.requirement.path not in item.state.files:
        return item.verdict(unmet(BY_CODE, item.text, f"There is no {item.requirement.path} yet."), prose)
    path = made[0] if made and item.requirement.path not in made else item.requirement.path
    comparison = compare(table, item.state.files[path])
    changes_file = changes_path(path)
    changes = [change._replace(column=change.column or "(whole row)") for change in comparison.changes]
    why = yield from item.write(changes_file, as_csv(["Row", "Column", "Before", "After"], changes))
    condition = choices.condition if choices else ""
    findings = comparison.summary[:LINES_SHOWN]
    if condition:
        findings.insert(0, f"Rows were to go where {condition}. Check that these are the ones you meant.")
    lines = [*findings, *_reading_notes(item, table)]
    listed = "\n".join(f"- {literal(line)}" for line in lines)
    section = paragraphs(
        prose,
        f"**{literal(path)}** is the cleaned table.",
        listed,
        literal(why or f"{changes_file} lists each change."),
    )
    if faults := _faults(item, comparison):
        return item.verdict(unmet(BY_CODE, item.text, *faults), section)
    removal_request = item.requirement.material
    # A small reviewer would not notice that no row was removed. A larger one can tell when rows are
    # rightly put back.
    if choices and removal_request and not comparison.removed_rows:
        return item.verdict(unchecked(BY_CODE, item.text, NONE_REMOVED, *findings), section)
    make_check = unchecked if condition else met
    return item.verdict(make_check(BY_CODE, item.text, *findings), section)


def _write_cleaned(item: Item, table: Table, choices: Choices) -> Steps[str]:
    """Writes the item's file as the choices say. Returns why that failed, or an empty text."""
    try:
        text = cleaned(table, choices)
    except QueryError as error:
        return str(error)
    return (yield from item.write(item.requirement.path, text))


def _reading_notes(item: Item, table: Table) -> list[str]:
    """Says what reading the file has already changed or passed over."""
    file = next((file for file in item.spec.files if file.name == table.file), None)
    if not file:  # the agents made it, by an earlier cleaning
        return [f"It was made from {table.file}, and keeps the changes in that."]
    tools = {result.tool for result in item.guided.pending[-1].work.results if result.ok}
    if "run_python" in tools and "save_table" not in tools:
        return []  # the assistant's own program opened the file as it is, and not as it was read
    # A note that opens with In “Sheet” is about that sheet alone.
    notes = [note for note in read(file).notes if not note.startswith("In “") or f"“{table.where}”" in note]
    return [*notes[:LINES_SHOWN], "Empty rows, and spaces at the ends of cells, are not kept."]


def _faults(item: Item, comparison: Comparison) -> list[str]:
    """Names the rows that are missing though the person asked for none to go."""
    removal_request = item.requirement.material
    if not comparison.removed_rows or removal_request:
        return []
    missing = ", ".join(str(change.row) for change in comparison.changes if change.row and not change.column)
    return [f"Nobody asked for rows to be removed, but these are missing: {shorten(missing, 200)}."]
