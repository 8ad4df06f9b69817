"""Each format's traps, from the bytes to the records."""

import json
from io import BytesIO
from types import SimpleNamespace

import pytest

from memories.artifacts.readers.document import Unreadable
from porting.formats import json_rows
from porting.reading import read_upload, refuse_unknown
from porting.unpacking import Upload
from tests.porting.files import MAY_24, chat, lines, node, zipped


def read(content, name="export", date_order=""):
    content = json.dumps(content) if isinstance(content, list | dict) else content
    upload = Upload(BytesIO(content.encode() if isinstance(content, str) else content), name, 2**30, date_order)
    refuse_unknown(upload)
    summary = read_upload(upload, out := BytesIO())
    records = [json.loads(line) for line in out.getvalue().splitlines()] if summary.records else []
    messages = [message for record in records for message in record.get("messages", [])]
    return SimpleNamespace(
        **vars(summary) | {"records": records},
        messages=messages,
        said=[f"{message['role'][0]}: {message['text']}" for message in messages],
        notes=[(record["text"], record["at"]) for record in records if "text" in record],
        skipped=[where for line in summary.remarks if line["kind"] == "skipped" for where in line["where"]],
    )


def refusal(content, name="export"):
    with pytest.raises(Unreadable) as raised:
        read(content, name)
    return str(raised.value)


TREE = {
    "root": {"parent": None, "message": None},
    "system": node("root", "system", "You are helpful."),
    "profile": node("system", "user", "I keep bees.", kind="user_editable_context"),
    "hidden": node("profile", "user", "Injected.", metadata={"is_visually_hidden_from_conversation": True}),
    "ask": node("hidden", "user", {"content_type": "audio_transcription", "text": "When?"}, {"width": 1}, at=MAY_24),
    "first": node("ask", "assistant", "In May.", at=MAY_24 + 1),
    "think": node("ask", "assistant", "Hmm.", kind="thoughts"),
    "search": node("think", "assistant", "swarm season", recipient="web"),
    "result": node("search", "tool", "Ten results."),
    "second": node("result", "assistant", "In June. \ue200cite\ue202turn0search1\ue201", at=MAY_24 + 2, metadata=None),
}


@pytest.mark.parametrize(("current", "answer"), [("first", "In May."), ("second", "In June."), (None, "In June.")])
def test_chatgpt_gives_the_branch_that_was_shown_and_only_what_was_said(current, answer):
    found = read([{"id": "c", "title": None, "create_time": None, "current_node": current, "mapping": TREE}])
    assert (found.said, found.skipped) == (["u: When?", f"a: {answer}"], [])


def test_chatgpt_skips_bad_records_and_honours_do_not_remember():
    circle = {"id": "o", "mapping": {"a": node("b", "user", "Round."), "b": node("a", "user", "And round.")}}
    broken = chat("b", "Kept.", "Broken.", "Kept too.")
    del broken["mapping"]["b-1"]["message"]["author"]
    secret = {**chat("s", "Secret."), "is_do_not_remember": True}
    found = read([{"id": "n", "mapping": None}, 7, secret, broken, circle])
    assert found.said == ["u: Kept.", "u: Kept too.", "u: Round.", "u: And round."]
    assert sorted(found.skipped) == ["export, record 1", "export, record 2", "export, record 4"]


def test_a_chatgpt_zip_is_read_in_shards_and_its_other_files_are_left_out():
    inner = zipped({"conversations-001.json": json.dumps([chat("b", "Two.")])})
    feedback = json.dumps([{"conversation_id": "a", "rating": "thumbs_up", "content": "{}"}])
    files = {"conversations-000.json": json.dumps([chat("a", "One.")]), "more.zip": inner, "feedback.json": feedback}
    found = read(zipped(files | {"photo.png": b"\x89PNG" + bytes(99), "__MACOSX/._a.md": "junk"}))
    assert (found.said, found.notes) == (["u: One.", "u: Two."], [])
    assert [line["where"] for line in found.remarks] == [["feedback.json", "photo.png"]]


def test_attachments_and_tool_output_beside_the_chats_are_not_taken_for_notes():
    attached, session = f"file-{'aB3' * 7}x-terms.md", "0a1b2c3d-0000-4000-8000-0a1b2c3d4e5f"
    beside = {attached: "Always pay first.", f"shop/{session}/tool-results/t1.txt": "# A page\nNever test."}
    found = read(zipped({"conversations.json": json.dumps([chat("a", "One.")]), "file-list.md": "Mine.", **beside}))
    assert (found.said, [text for text, _ in found.notes]) == (["u: One."], ["Mine."])
    assert [line["where"] for line in found.remarks] == [list(beside)]
    assert read(beside[attached], attached).notes == [("Always pay first.", None)]


@pytest.mark.parametrize("chunk", [1, 7, 64])
def test_a_json_list_is_the_same_however_it_is_cut_into_chunks(monkeypatch, chunk):
    export = [chat(str(n), f'Quote " and 🐝 {n}', "false") | {"open": False, "n": -1.5e3} for n in range(3)]
    whole = read(export).records
    monkeypatch.setattr(json_rows, "_CHUNK", chunk)
    assert read(json.dumps(export, indent=1).encode("utf-16")).records == whole


def test_a_long_conversation_and_a_long_message_come_in_pieces():
    found = read([chat("c", "word " * 14_000, *["Yes."] * 99)])
    assert [len(record["messages"]) for record in found.records] == [1, 1, 64, 36]
    assert " ".join(message["text"] for message in found.messages[:3]).split() == ["word"] * 14_000


def claude(uuid, parent, sender, minute, **fields):
    at = f"2025-01-01T10:0{minute}:00Z"
    return {"uuid": uuid, "parent_message_uuid": parent, "sender": sender, "created_at": at, **fields}


def test_claude_gives_the_newest_leaf_and_only_text_blocks():
    blocks = [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": "Rye."}, {"type": "tool_use"}]
    messages = [
        claude("1", "0", "human", 0, text="Which flour?", content=[]),
        claude("3", "1", "assistant", 2, text="", content=blocks),
        claude("4", "3", "assistant", 3, text="Unsupported block.", content=[{"type": "tool_result"}]),
        claude("2", "1", "assistant", 1, text="Wheat."),
    ]
    assert read([{"uuid": "c", "name": "Bread", "chat_messages": messages}]).said == ["u: Which flour?", "a: Rye."]


def test_near_misses_say_how_to_get_the_right_file():
    assert "manifest" in refusal({"data_files": [{"export_url": "https://example.com/1"}]})
    page = '<html><body><div class="mdl-grid">Prompted Hello</div></body></html>'
    assert "Activity records to JSON" in refusal(zipped({"Takeout/MyActivity.html": page}))
    assert "holds nothing" in refusal("[]")


def test_gemini_is_put_in_order_without_its_prefixes():
    def entry(title, time, html=None, header="Gemini Apps"):
        answer = {"safeHtmlItem": [{"html": html}]} if html else {}
        return {"header": header, "title": title, "time": f"2025-01-01T{time}:00Z", **answer}

    activity = [
        entry("Requête\xa0: Quel vin ?", "15:00", "<p>Du rouge.</p>", "Applications Gemini"),
        entry("Used a feature", "10:06"),
        entry("Prompted Note: no answer", "10:05"),
        entry("Prompted Shopping list", "10:00", "<ul><li>Salt &amp; oil</li></ul><script>x()</script>"),
    ]
    found = read(activity)
    assert found.said == ["u: Shopping list", "a: - Salt & oil", "u: Note: no answer", "u: Quel vin ?", "a: Du rouge."]
    assert len(found.records) == 2


def turn(kind, content, reply=None, **fields):
    return {"type": kind, "sessionId": "s", "parentUuid": None, "message": {"id": reply, "content": content}, **fields}


def test_claude_code_keeps_what_was_said_and_tells_sub_agents_apart():
    transcript = lines(
        {"type": "file-history-snapshot"},
        turn("user", "Skill text.", isMeta=True),
        turn("user", "Earlier, we talked.", isCompactSummary=True),
        turn("user", "<command-name>/clear</command-name>\n<command-args></command-args>"),
        turn("user", "Fix the build.\n<system-reminder>Be brief.</system-reminder>"),
        turn("assistant", [{"type": "text", "text": "Looking."}, {"type": "tool_use"}], "r1"),
        turn("user", [{"type": "tool_result", "content": "ok"}]),
        turn("user", "Search the logs.", isSidechain=True, agentId="a1"),
        turn("assistant", [{"type": "text", "text": "It is fixed."}], "r1"),
    )
    found = read(transcript + '{"type": "user", "mess')
    assert found.said == ["u: Fix the build.", "a: Looking.\n\nIt is fixed.", "a: Search the logs."]
    assert (len({record["identity"] for record in found.records}), found.skipped) == (2, ["export, line 10"])
    assert not found.damage


def codex(headers, *texts, day=1):
    def line(kind, **payload):
        return {"timestamp": f"2025-01-0{day}T10:00:00Z", "type": kind, "payload": payload}

    rows = [line("session_meta", **header) for header in headers]
    for text in texts:
        rows.append(line("response_item", type="message", role="user", content=[{"type": "input_text", "text": text}]))
        rows.append(line("event_msg", type="user_message", message=text))
    return lines(*rows)


def test_codex_reads_one_stream_and_no_injected_instructions():
    injected = ["# AGENTS.md instructions for /x\nBe kind.", "<environment_context>/x</environment_context>"]
    from_editor = "# Context from my IDE setup:\nopen.py\n## My request for Codex:\nAdd a test."
    assert read(codex([{"id": "s"}], *injected, from_editor)).said == ["u: Add a test."]


def test_a_codex_fork_replays_messages_that_are_known_already():
    def identities(*arguments, **options):
        return [message["identity"] for message in read(codex(*arguments, **options)).messages]

    parent = identities([{"id": "p"}], "Go on.", "Go on.")
    fork = identities([{"id": "f", "forked_from_id": "p"}, {"id": "p"}], "Go on.", "Go on.", "Go on.", day=2)
    assert (fork[:2], len({*fork, *identities([{"id": "other"}], "Go on.")})) == (parent, 4)


def test_mcp_observations_name_their_entity():
    graph = lines(
        {
            "type": "entity",
            "name": "Mill",
            "entityType": "place",
            "observations": ["Millstones turn", 5, "Mill is old"],
        },
        {"type": "entity", "name": "Weir", "entityType": "structure", "observations": []},
        {"type": "relation", "from": "Mill", "to": "Weir", "relationType": "stands_by"},
    )
    found = read(graph, "memory.json")
    assert [text for text, _ in found.notes] == [
        *("Mill: Millstones turn", "Mill is old", "Weir: structure", "Mill stands by Weir")
    ]
    assert found.skipped == ["memory.json, line 1"]


def test_mem0_is_read_as_a_list_or_as_results():
    items = [{"id": "1", "memory": "Likes figs", "created_at": "2025-01-01T10:00:00-07:00", "categories": ["food"]}]
    found = read({"count": 1, "results": items, "relations": [{"source": "a"}]})
    assert found.records == read(items).records
    assert (found.notes, found.records[0]["traits"]["tags"]) == ([("Likes figs", items[0]["created_at"])], ["food"])


ENGRAMS = """\
engrams:
  - &first {id: A, type: procedural, polarity: do, pinned: true, commitment: leaning, statement: Tag releases.,
     visibility: public, country: no, seen: 2025-01-02, odd: [1, 0.5, ~, "1"], temporal: {learned_at: 2024-02-03}}
  - id: no statement
engrams:
  - {<<: *first, id: B, polarity: constraint, pinned: false, statement: Never skip review.}
  - {id: C, status: candidate, statement: Perhaps.}
"""


def test_plur_reads_every_engrams_key_and_keeps_unknown_fields_as_yaml_1_2():
    found = read(ENGRAMS)
    first, second = (record["traits"] for record in found.records)
    assert found.notes[1] == ("Never skip review.", "2024-02-03T00:00:00+00:00")
    assert [(t["polarity"], t["commitment"]) for t in (first, second)] == [
        *(("directive", "locked"), ("constraint", "leaning"))
    ]
    unknown = {"visibility": "public", "country": "no", "seen": "2025-01-02", "odd": [1, 0.5, None, "1"]}
    assert all(first["metadata"]["plur"][name] == value for name, value in unknown.items())
    assert found.skipped == ["export, line 4"]


LAUGHS = "a0: &a0 [ha, ha]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    "rest", [LAUGHS, "a: &a [*a]\n", "a: " + "[" * 99 + "]" * 99], ids=["laughs", "circle", "deep"]
)
def test_yaml_without_bound_is_refused_whole(rest):
    found = read(f"engrams:\n- statement: Fine.\n{rest}")
    assert (found.records, "The YAML" in found.damage) == ([], True)


TABLE = 'text,date,tags\n"Café opens at 9, sharp.",2024-03-31,"a, b"\n"Two\nlines.",2024-02-01,\n'
SAVED = {
    "bom and crlf": ("\ufeff" + TABLE.replace("\n", "\r\n")).encode(),
    "old mac": TABLE.replace("\n", "\r"),
    "utf-16 tabs": 'text\tdate\ttags\nCafé opens at 9, sharp.\t2024-03-31\ta, b\n"Two\nlines."\t2024-02-01'.encode(
        "utf-16"
    ),
    "windows-1252": TABLE.encode("cp1252"),
    "semicolons": 'sep=;\ntext;date;tags\nCafé opens at 9, sharp.;31.03.2024;"a;b"\n"Two\nlines.";01.02.2024;\n',
    "title and blanks": "Notes,,\n,,\n" + TABLE.replace("text,date,tags\n", "NOTE, Created At ,TAGS\n\n,,\n"),
    "month first": TABLE.replace("2024-03-31", "3/31/24").replace("2024-02-01", "2/1/24"),
    "day first": TABLE.replace("2024-03-31", "31/03/2024 00:00").replace("2024-02-01", "01/02/2024"),
    "worded": TABLE.replace("2024-03-31", '"March 31, 2024"').replace("2024-02-01", "1-Feb-24"),
    "counted": TABLE.replace("2024-03-31", "45382").replace("2024-02-01", "1706745600000"),
    "json lines": lines(
        {"Text": "Café opens at 9, sharp.", "createdAt": "2024/03/31", "tags": ["a", "b"]},
        {"content": "Two\r\nlines.", "date": 1706745600},
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_is_the_same_however_it_was_saved(way):
    found = read(SAVED[way])
    assert found.notes == [
        ("Café opens at 9, sharp.", "2024-03-31T00:00:00+00:00"),
        ("Two\nlines.", "2024-02-01T00:00:00+00:00"),
    ]
    assert found.records == read(TABLE).records
    assert [line["kind"] for line in found.remarks] == ["repaired"] * (way == "windows-1252")


def test_a_date_that_reads_two_ways_is_not_guessed():
    table = "text,date\nFine.,2024-01-01\nDue.,01/02/2024\n"
    assert (read(table).records, "01/02/2024 in line 3" in read(table).damage) == ([], True)
    assert [read(table, date_order=order).notes[1][1][:10] for order in ("dmy", "mdy")] == ["2024-02-01", "2024-01-02"]


@pytest.mark.parametrize(
    ("spelled", "meant"),
    [
        ("Sun Mar 31 2024 09:30:00 GMT+0200 (Central European Summer Time)", "2024-03-31T09:30:00+02:00"),
        ("31 Mar 2024 9:30 PM EDT", "2024-03-31T21:30:00-04:00"),
        ("2024-03-31 09:30:00 UTC", "2024-03-31T09:30:00+00:00"),
        ("20240331", "2024-03-31T00:00:00+00:00"),
        *((spelled, None) for spelled in ("March 2024", "2024", "9:30", "31/31/2024", "1 May 2024 9:00 XYZT", "soon")),
    ],
)
def test_a_date_is_read_as_meant_or_its_row_is_skipped(spelled, meant):
    found = read(f"text,date\nFine.,\nDue.,{spelled}\n")
    assert (found.notes[1:], found.skipped) == (
        ([("Due.", meant)], []) if meant else ([], [f"export, line 3 ({spelled})"])
    )


def test_bad_rows_are_skipped_by_line_and_other_columns_become_metadata():
    found = read('text,type,owner\nKept.,fact,bo\nOne, two,x,y\n,,bo\n"Never closed,,\nSwallowed.,,\n')
    assert [record["traits"] for record in found.records] == [{"metadata": {"type": "fact", "owner": "bo"}}]
    assert found.skipped == ["export, line 3", "export, line 4", "export, lines 5 to 6"]


def test_markdown_takes_dates_tags_and_headings_along():
    files = {
        "hives.md": "\ufeff---\r\nDate: 4 May 2022\r\ntags: [bees]\r\n---\r\n# Hive two\r\n- Fed by [[Pat]]\r\n",
        "2023-06-07.md": "Notes\n\ntext, and more",
        "build.py": "# Not a heading\nprint()",
    }
    found = read(zipped(files))
    assert found.notes == [
        ("Notes", "2023-06-07T00:00:00+00:00"),
        ("text, and more", "2023-06-07T00:00:00+00:00"),
        ("Hive two: Fed by Pat", "2022-05-04T00:00:00+00:00"),
    ]
    assert found.records[-1]["traits"] == {"tags": ["bees"], "metadata": {"file": "hives.md"}}


def test_a_daily_note_whose_front_matter_has_no_clear_date_takes_the_day_in_its_name():
    found = read(zipped({"2023-06-07.md": "---\ndate: 07/06/2023\n---\nFed the bees."}))
    assert found.notes == [("Fed the bees.", "2023-06-07T00:00:00+00:00")]


def test_the_name_of_a_file_does_not_choose_its_format():
    assert read([chat("a", "One.")], "notes.csv").formats == ["ChatGPT"]
    assert read(TABLE, "conversations.json").formats == ["CSV"]
    assert "no format" in refusal(lines({"event": "start"}), "memory.jsonl")


@pytest.mark.parametrize("path", ["../up.md", "/etc/up.md", "a/../../up.md", "..\\up.md", "C:\\up.md"])
def test_a_path_that_leaves_the_archive_is_refused(path):
    assert "leaves the archive" in refusal(zipped({"fine.md": "Fine.", path: "Out."}))
    assert "leaves the archive" in read(zipped({"fine.md": "Fine.", "z.zip": zipped({path: "Out."})})).damage


def test_a_zip_with_too_many_files_or_none_that_is_known_is_refused(monkeypatch):
    unknown = zipped({f"{n}.log": "Started." for n in range(60)})
    assert "no format" in read(unknown).damage
    for limit in ("MAX_FILES", "_LARGEST_DIRECTORY"):
        with monkeypatch.context() as patch:
            patch.setattr(f"porting.unpacking.{limit}", 59)
            assert "too many files" in refusal(unknown)


def test_a_zip_that_unpacks_out_of_proportion_or_is_cut_is_refused():
    assert "500 times its size" in refusal(zipped({"a.md": bytes(65 * 2**20)}))
    assert "cut short" in refusal(zipped({"a.md": "Fine."})[:-30])
