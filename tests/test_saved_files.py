"""Text, documents, settings and records read the same however they were saved."""

import json
import os
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from camel_core.errors import InputError
from camel_core.exchange.run_record import read_json, records_in
from camel_core.settings import load_env
from camel_core.text import decode, encoding_note
from camel_core.workspace.reading import whole_text

LEGACY = {
    "cp1250": "Kucharz,Właściciel kawiarni,Zaplanuj menu na cały tydzień i policz koszty.",
    "cp1251": "Повар,Владелец кафе,Составить меню на неделю.",
    "cp1252": "Chef,Café owner,Don’t spend over €200.",
    "cp1253": "Μάγειρας,Ιδιοκτήτης,Σχεδίασε ένα μενού για την εβδομάδα.",
    "cp1254": "Aşçı,Öğrenci,Haftalık bir menü hazırla ve alışveriş listesini çıkar.",
    "cp1255": "טבח,בעל בית קפה,תכנן תפריט לשבוע הבא.",
    "cp1256": "طباخ,صاحب مقهى,خطط قائمة طعام للأسبوع.",
    "mac_roman": "Chef,Propriétaire de café,Préparer un menu d'été à bas prix.",
    "koi8_r": "Повар,Владелец кафе,Составить меню на неделю.",
    "cp949": "요리사,카페 주인,일주일 메뉴를 계획하세요.",
    "shift_jis": "料理人,カフェの店主,一週間のメニューを考えてください。",
    "euc_jp": "料理人,カフェの店主,一週間のメニューを考えてください。",
    "gbk": "厨师,咖啡馆老板,制定一周的菜单。",
    "big5": "廚師,咖啡館老闆,制定一週的菜單。",
}
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize("encoding", LEGACY)
def test_an_old_encoding_is_read_and_named(encoding):
    text = f"assistant,user,task\n{LEGACY[encoding]}\n"
    data = text.replace("\n", "\r\n").encode(encoding)
    assert whole_text(data, "f.txt") == text
    assert "f.txt is not Unicode, and was read as " in encoding_note(data, "f.txt")
    assert LEGACY[encoding][:20] in encoding_note(data, "f.txt")


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize(
    "text",
    ["", "é", "😀", "Café", "+/v8 1+2-3", "~{<:Ky2;S{#~}", '<meta charset="koi8-r"> é', "x" * 300_000 + "é"],
    ids=range(8),
)
def test_unicode_is_never_taken_for_anything_else(text, encoding):
    assert (decode(text.encode(encoding), "f"), encoding_note(text.encode(encoding), "f")) == (text, "")


@given(st.text(st.characters(exclude_categories=["C"])), st.sampled_from(UNICODE))
def test_any_text_comes_back(text, encoding):
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"PK\x03\x04word/document.xml", "Get a fresh copy"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "picture that is damaged"),
        (b"Some text.\0" + b" And more." * 30, "NUL"),
        ("Café, thé, lait é".encode()[:-1], "a character is cut"),
    ],
)
def test_a_document_that_is_no_text_is_refused_with_the_cause(data, words):
    with pytest.raises(InputError, match=words):
        whole_text(data, "f")


@pytest.mark.parametrize(
    "text", ["Rent: £900", "name;city\nHélène;Genève\n", "item,price\nCrème,£5\nTea,£2\n"]
)
def test_a_short_western_file_is_read_as_western(text):
    assert decode(text.encode("cp1252"), "f") == text


def test_an_accent_saved_apart_from_its_letter_is_joined_to_it():
    assert whole_text(unicodedata.normalize("NFD", "Café 한국").encode(), "f.txt") == "Café 한국"


def test_the_command_names_a_guessed_encoding(cli, server):
    Path("tasks.csv").write_bytes(f"assistant,user,task\n{LEGACY['cp1251']}".encode("cp1251"))
    preview = cli("batch", "tasks.csv", "--dry-run", "--json", *server.options())
    assert (preview.record[0]["assistant"], "read as Windows-1251" in preview.err) == ("Повар", True)
    refused = cli("reflect", "Task", "--draft", " ", "--document", "tasks.csv", *server.options())
    assert "tasks.csv is not Unicode, and was read as Windows-1251" in refused.err


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_settings_in_any_encoding(encoding, monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    Path(".env").write_bytes("CAMEL_A=1\r\nexport CAMEL_B = 'Café für José'\r\n".encode(encoding))
    load_env()
    assert os.environ == {"CAMEL_A": "1", "CAMEL_B": "Café für José"}


RECORDS = [{"a": [{"b": 1}]}, {"a": "é\u2028"}, {}]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        f"```json\n{json.dumps(RECORDS)}\n```",
        json.dumps(RECORDS, indent=0),
        "\r\n\r\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        "".join(map(json.dumps, RECORDS)),
    ],
)
def test_records_in_a_list_or_one_after_another(text):
    assert [read() for _, read in records_in(text.encode("utf-16"), "f")] == RECORDS


def test_a_broken_record_costs_only_itself():
    data = b'\n{"a": 1}\n{"a": \n\n{"a": NaN}\n{"a": 2}\nrubbish\n{"a": 3}\n'
    records = dict(records_in(data, "f"))
    assert [records.pop(f"Line {line} of f")() for line in (2, 6, 8)] == [{"a": 1}, {"a": 2}, {"a": 3}]
    for read, words in zip(records.values(), ["ends too early", "Line 5 of f .* NaN", "line 7"], strict=True):
        with pytest.raises(InputError, match=words):
            read()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"a": 1,\n}', "Remove the comma"),
        ('// Mine\n{"a": 1}', "line 1. Remove the comment"),
        ("{“a”: 1}", "straight double quotes"),
        ('{"a": "cut', "ends too early"),
        ("{}\n{}", "several records"),
    ],
)
def test_broken_json_is_refused_with_the_cause(text, words):
    with pytest.raises(InputError, match=words):
        read_json(text.encode(), "f")
