"""The benchmark on public questions, with made-up sets and a scripted model."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.questions import methods, publishers
from benchmarks.questions.__main__ import main
from benchmarks.questions.methods import Answer, Citation, one_call, studio
from benchmarks.questions.scoring import false_quotes, is_right
from benchmarks.questions.sets import Question, read_set
from camel_core.workspace.ranking import relevance
from tests.support.guided import plan, reviewer, texts_of
from tests.support.server import Say

# By its name it is small, so it takes the same steps as a local model.
MODEL = "openai:made-up-3b"
SHOP = {"shop.txt": "The shop was founded in Bergen by two sisters.\n\nIt sells rope, lamps and sea charts."}
STOCK = {"stock.csv": "item,price\nrope,4\nlamp,30\n"}
CLAUSE = "Either party may end this agreement with thirty days of written notice."


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def script(server, monkeypatch):
    """Sets the model's replies."""
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    return lambda *replies: server.script.update({"made-up-3b": list(replies)})


def is_baseline(request):
    return texts_of(request)[0] in (methods.PASSAGES_PROMPT, methods.QUERY_PROMPT)


def shopkeeper(request):
    """As the studio it says Bergen, and as one call it picks the wrong sentence."""
    system, *_, last = texts_of(request)
    if system == methods.PASSAGES_PROMPT:
        return "Sentence: 2\nAnswer: rope"
    if "SQLite" in system:
        return "```sql\nSELECT count(*) FROM boats\n```"
    if '"items"' in json.dumps(request.get("response_format", "")):
        return plan(("question", last.rpartition("Message: ")[2]))
    if "response_format" in request:
        return reviewer()[0](request)
    return "The shop was founded in Bergen."


@pytest.fixture
def folder(tmp_path):
    briefs = [
        {"files": SHOP, "questions": [{"text": f"Where was the shop founded, {name}?", "any": [town]}]}
        for name, town in [("Ana", "Oslo"), ("Bo", "Bergen"), ("Cy", "Oslo"), ("Di", "Bergen")]
    ]
    (tmp_path / "shops.jsonl").write_text(lines(*briefs))
    return tmp_path


def run(folder, *options):
    main(["--folder", str(folder), "--model", MODEL, *options])


def test_the_table_and_the_log_count_both_methods(script, folder, capsys):
    script(shopkeeper)
    run(folder, "--half", "1", "--log", "log.txt")
    table, progress = capsys.readouterr()
    shops, total = (line.strip("| ").split(" | ") for line in table.splitlines()[-2:])
    assert shops[:3] == ["shops", "2/2 (100%)", "0/2 (0%)"] and shops[6] == "0"
    assert total == ["Total", *shops[1:]]
    assert [line[-3:] for line in progress.splitlines()] == ["Bo?", "Di?"]
    entries = [json.loads(line) for line in (folder / "log.txt").read_text().splitlines()]
    assert [entry["question"]["any"] for entry in entries] == [["Bergen"], ["Bergen"]]
    assert entries[0]["studio"]["citations"][0]["file"] == "shop.txt"
    # Each scripted call reads 100 tokens, 40 of them cached, and writes 10.
    tokens = sum(entry["studio"]["tokens"] for entry in entries) / 2
    assert tokens > 70 and shops[7] == f"{tokens:.0f}, 70 ({tokens / 70:.1f}×)"
    assert not (folder / "home").exists()


def test_met_is_counted_apart_from_right(script, folder, monkeypatch, capsys):
    script(shopkeeper)
    statuses = {"Ana?": ["met"], "Bo?": ["met"], "Cy?": [], "Di?": ["met", "unchecked"]}

    def says_bergen(question, files, model):
        return Answer("Bergen", statuses.get(question.split()[-1], []), [Citation("shop.txt", "In Oslo.")])

    monkeypatch.setattr("benchmarks.questions.__main__.studio", says_bergen)
    run(folder)
    assert "| Total | 2/4 (50%) | 0/4 (0%) | 2 | 1 | 1/2 (50%) | 4 |" in capsys.readouterr().out


def test_the_methods_take_turns_and_share_no_prompt_opening(script, server, folder):
    script(shopkeeper)
    run(folder, "--cases", "2")
    turns = "".join("b" if is_baseline(request) else "s" for request in server.requests)
    # Two warm-ups, and two questions.
    assert [bool(studio_calls) for studio_calls in turns.split("b")] == [True] * 4 + [False]
    openings = {True: set(), False: set()}
    for request in server.requests:
        openings[is_baseline(request)].add(texts_of(request)[0][:30])
    assert not openings[True] & openings[False]


def test_one_call_does_its_own_search(script):
    script(shopkeeper)
    files = {"long.txt": "\n\n".join(f"Shelf {number} holds rope of the best kind." for number in range(900))}
    studio("What is on shelf 7?", files, MODEL)
    before = relevance.cache_info()
    one_call("What is on shelf 7?", files, MODEL)
    assert before.currsize and relevance.cache_info().hits == before.hits


def test_a_model_that_cannot_be_reached_stops_the_warm_up(script, folder, capsys):
    script(Say("No such key.", status=401))
    with pytest.raises(SystemExit, match="made-up-3b"):
        run(folder)
    assert not capsys.readouterr().out


def test_a_later_failure_counts_as_wrong_and_is_reported(script, folder, capsys):
    script(lambda request: Say(status=401) if "Bo?" in str(request["messages"]) else shopkeeper(request))
    with pytest.raises(SystemExit, match="failed on 1 of"):
        run(folder, "--half", "1")
    table, progress = capsys.readouterr()
    assert "| Total | 1/2 (50%)" in table and progress.count("FAILED") == 2


@pytest.mark.parametrize(
    "brief, message",
    [
        ({"files": {}, "questions": [{"text": "Why?"}]}, "needs any"),
        ({"files": {}, "questions": [{"text": "Why?", "rules": [["rhymes", {}]]}]}, "no rule rhymes"),
        ({"files": {"old/a.txt": ""}, "questions": []}, "has a folder"),
    ],
)
def test_a_faulty_set_is_refused_before_any_call(tmp_path, brief, message):
    (tmp_path / "faulty.jsonl").write_text(lines(brief))
    with pytest.raises(SystemExit, match=f"line 1 .*{message}"):
        run(tmp_path)


@pytest.mark.parametrize("first", ["SELECT cost FROM stock", "SELECT price FROM stock WHERE item = 'oar'"])
@pytest.mark.parametrize("form", ["{};", "```sql\n{}", "Here:\n```sql\n{};\n```\nDone."])
def test_one_call_corrects_a_query_once(script, first, form):
    script(form.format(first), form.format("SELECT max(price) FROM stock"))
    assert one_call("What is the top price?", STOCK, MODEL) == Answer("30", tokens=140)


def test_one_call_sends_a_writing_task_alone(script, server):
    script("Tide in.")
    assert one_call("Write a poem.", {}, MODEL) == Answer("Tide in.", tokens=70)
    assert server.prompts("made-up-3b") == ["Write a poem."]


def test_one_call_gives_up_after_two_queries(script):
    script("SELECT cost FROM stock")
    assert one_call("What is the top price?", STOCK, MODEL) == Answer(statuses=["unmet"], tokens=140)


@pytest.mark.parametrize("reply", ["Sentence: 0\nAnswer: 1", "Sentence: 9\nAnswer: Bergen", "I cannot say."])
def test_one_call_admits_a_gap_unless_it_names_a_sentence(script, reply):
    script(reply)
    assert is_right(Question(text="Who?", gap=True), one_call("Who owns the shop?", SHOP, MODEL))


def test_one_call_reads_four_passages_and_quotes_its_choice(script, server):
    script("**Sentence:** 1\n**Answer:** rope")
    files = {
        "long.txt": "\n\n".join(f"Shelf {number} holds rope of the best kind." for number in range(10, 30))
    }
    answer = one_call("What is on shelf 17?", files, MODEL)
    assert answer.citations == [Citation("long.txt", "Shelf 17 holds rope of the best kind.")]
    assert server.prompts("made-up-3b")[0].count("holds rope") == 4


@pytest.mark.parametrize(
    "wanted, result, right",
    [
        ({"any": ["the Blue Hall", "x"]}, "In a hall that is blue.", True),
        ({"any": ["Oslo"]}, "word " * 60 + "Oslo", False),
        ({"any": ["Oslo"]}, "**Is it Oslo or Bergen?**\nBergen.", False),
        ({"any": ["Oslo"]}, "Bergen.\n\n**Sources**\nOslo", False),
        ({"any": ["1"]}, "Two [1].\n```sql\nSELECT 1\n```", False),
        ({"all": [3, 1200, 2.666]}, "Three, 1,200 and 2.7.", True),
        ({"all": [3]}, "3.04", False),
        ({"all": ["Ana", "Bo"], "not": []}, "Ana.", False),
        ({"all": ["Ana"], "not": ["Bo", "Cy"]}, "Ana, ahead of Bo.", True),
        ({"all": ["Ana"], "not": ["Bo", "Cy"]}, "Ana, Bo and Cy.", False),
        ({"gap": True}, "It does not say.", False),
        ({"rules": [["punctuation:no_comma", {}]]}, "", False),
    ],
)
def test_what_counts_as_right(wanted, result, right):
    question = Question.model_validate({"text": "Is it Oslo or Bergen?", **wanted})
    assert is_right(question, Answer(result)) == right


@pytest.mark.parametrize(
    "rule, arguments, kept, broken",
    [
        ("change_case:english_capital", {}, "HI", "Hi"),
        ("change_case:english_lowercase", {}, "hi", "Hi"),
        ("detectable_content:number_placeholders", {"num_placeholders": 2}, "[a] [b]", "[a]"),
        ("detectable_content:postscript", {"postscript_marker": "P.S."}, "p.s. Hi", "Hi"),
        ("detectable_format:number_bullet_lists", {"num_bullets": 2}, "* a\n - b", "* a\n**b**"),
        ("detectable_format:title", {}, "<<Hi>>", "# Hi"),
        ("keywords:existence", {"keywords": ["war", "oar"]}, "Wars, oars", "war, boar"),
        ("keywords:forbidden_words", {"forbidden_words": ["rock"]}, "rocky", "Rock"),
        ("keywords:frequency", {"keyword": "a", "relation": "at least", "frequency": 2}, "a a", "a b"),
        ("length_constraints:number_words", {"relation": "less than", "num_words": 2}, "a", "a b"),
        ("punctuation:no_comma", {}, "a b", "a, b"),
        ("startend:end_checker", {"end_phrase": "Bye."}, '"So bye."', "Bye. Now"),
        ("startend:quotation", {}, '"Hi"', '"Hi" there'),
    ],
)
def test_each_rule_of_writing(rule, arguments, kept, broken):
    question = Question(text="Write.", rules=[(rule, arguments)])
    assert is_right(question, Answer(kept)) and not is_right(question, Answer(broken))


def test_a_clause_must_be_quoted():
    question = Question(text="How does it end?", clauses=[CLAUSE])
    assert is_right(question, Answer(citations=[Citation("a.txt", f"9. {CLAUSE}")]))
    assert not is_right(question, Answer(CLAUSE, citations=[Citation("a.txt", "Either party may end this")]))


def test_a_quote_is_false_if_its_own_file_lacks_it():
    citations = [
        Citation("shop.txt", "founded in\nBergen"),
        Citation("shop.txt", "founded in Oslo"),
        Citation("stock.csv", "founded in Bergen"),
        Citation("stock.csv", "34", query="SELECT sum(price) FROM stock"),
    ]
    assert false_quotes(Answer(citations=citations), SHOP | STOCK) == 2


@pytest.fixture
def fetched(tmp_path, monkeypatch):
    """Serves files as a set's publisher would, and gives the briefs that are made of them."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    monkeypatch.setenv("CAMEL_CACHE", str(tmp_path / "cache"))

    def fetch(name, files):
        for path, text in files.items():
            file = tmp_path / "site" / publishers.SOURCES[name].repository / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.encode())
        briefs = read_set(publishers.fetch(name))
        return [brief.model_dump(mode="json", by_alias=True, exclude_defaults=True) for brief in briefs]

    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        monkeypatch.setattr(publishers, "HOST", f"http://127.0.0.1:{site.server_port}")
        yield fetch
        site.shutdown()


def test_spider_is_answered_by_its_own_queries(fetched, monkeypatch):
    monkeypatch.setattr(publishers, "DATABASES", {"shop": "stock"})
    stock = "item,price\nrope,4\nlamp,30\noar,NULL\n"
    queries = (
        "id,database,question,sql\n"
        'a,shop,What is dearest?,"SELECT `item`, `price` FROM `stock` ORDER BY `price` DESC LIMIT 1"\n'
        "b,shop,What is free?,SELECT `item` FROM `stock` WHERE `price` = 0\n"
        "c,shop,What year is it?,SELECT YEAR(NOW())\n"
        "d,zoo,How many?,SELECT 1\n"
    )
    files = {"dataset_mysql/test_queries.csv": queries, "dataset_mysql/databases/shop/data/stock.csv": stock}
    question = {"text": "What is dearest?", "all": ["lamp", 30], "not": ["rope", "oar"]}
    assert fetched("databases", files) == [{"files": {"stock.csv": stock}, "questions": [question]}]


def test_wiki_tables_become_ordinary_csv(fetched):
    listing = 'id\tutterance\tcontext\ttargetValue\nnu-0\t"first" songs?\tcsv/1-csv/2.csv\t"Ré"|A\\pB\n'
    table = '"Song","Peak\nUS"\n"\\"Ré\\"","1"\n"A|B","2"\n"Mi","3"\n'
    [brief] = fetched("tables", {"data/pristine-unseen-tables.tsv": listing, "csv/1-csv/2.csv": table})
    assert brief["files"] == {"table.csv": 'Song,"Peak\nUS"\n"""Ré""",1\nA|B,2\nMi,3\n'}
    assert brief["questions"] == [{"text": '"first" songs?', "all": ['"Ré"', "A|B"], "not": ["Mi"]}]


def test_natural_questions_become_markdown(fetched):
    text = '<H1> Ana \'s ( shop ) </H1> <Tr> <Th_colspan="2"> Town </Th> <Td> Oslo , Norway </Td> </Tr>'
    page = {"input": text, "instructions": ["where is it"], "outputs": ["Oslo"]}
    [brief] = fetched("pages", {"LEval-data/Open-ended-tasks/natural_question.jsonl": lines(page)})
    assert brief["files"]["page.md"].strip() == "# Ana's (shop)\n\nTown | Oslo, Norway |"
    assert brief["questions"] == [{"text": "where is it", "any": ["Oslo"]}]


def test_contracts_keep_the_questions_that_a_clause_answers(fetched):
    instructions = ["Mark it. Details: Can it be ended?", "Mark it. Details: When was it signed?"]
    contract = {"input": CLAUSE, "instructions": instructions, "outputs": [CLAUSE, "1 May"]}
    [brief] = fetched("contracts", {"LEval-data/Generation/legal_contract_qa.jsonl": lines(contract)})
    assert brief["questions"] == [{"text": "Can it be ended?", "clauses": [CLAUSE]}]


def test_squad_gives_articles_gaps_and_german(fetched):
    def dataset(*examples):
        paragraphs = [{"context": "In Köln.", "qas": examples}, {"context": "At noon.", "qas": []}]
        return json.dumps({"data": [{"title": "A/B", "paragraphs": paragraphs}]})

    answered = {"question": "Where? ", "answers": [{"text": "Köln"}, {"text": "Köln"}]}
    impossible = {"question": "Who?", "answers": [], "is_impossible": True}
    files = {"dataset/dev-v2.0.json": dataset(answered | {"is_impossible": False}, impossible)}
    brief = {"files": {"A_B.txt": "In Köln.\n\nAt noon."}, "questions": [{"text": "Where?", "any": ["Köln"]}]}
    assert fetched("articles", files) == fetched("german", {"xquad.de.json": dataset(answered)}) == [brief]
    assert fetched("gaps", files) == [brief | {"questions": [{"text": "Who?", "gap": True}]}]


def test_hotpot_has_a_file_for_each_passage(fetched):
    passages = '# METADATA: {"qid": "1"}\nWikipedia Title: Ana\nOf Oslo.\n\nWikipedia Title: Bo\nHer son.\n\n'
    endings = ["Q: Where from?\nA: Oslo", "Q: Is she?\nA: yes", "Q: Ana or Bo?\nA: Bo"]
    path = "prompts/hotpotqa/gold_with_3_distractors_context_direct_qa_codex.txt"
    [brief] = fetched("two_sources", {path: "\n\n\n".join(passages + ending for ending in endings)})
    assert brief["files"] == {"Ana.txt": "Ana\n\nOf Oslo.", "Bo.txt": "Bo\n\nHer son."}
    assert brief["questions"] == [{"text": "Where from?", "any": ["Oslo"]}]


def test_ifeval_is_fetched_once_and_its_licence_is_named(fetched, capsys):
    known = ["punctuation:no_comma", "keywords:existence"]
    arguments = [{"keywords": None}, {"keywords": ["oar"]}]
    examples = [
        {"prompt": "Write.", "instruction_id_list": names, "kwargs": arguments}
        for names in (known, [known[0], "language:response_language"])
    ]
    path = "instruction_following_eval/data/input_data.jsonl"
    [brief] = fetched("writing", {path: lines(*examples)})
    assert brief["questions"] == [{"text": "Write.", "rules": [[known[0], {}], [known[1], arguments[1]]]}]
    assert fetched("writing", {path: "changed"}) == [brief]
    assert capsys.readouterr().err.count("IFEval (Apache-2.0)") == 2


def test_a_failed_download_says_what_to_do_and_leaves_nothing(fetched, tmp_path):
    with pytest.raises(SystemExit, match=r"german could not be fetched .*404.*--folder"):
        fetched("german", {})
    assert not (tmp_path / "cache").exists()
