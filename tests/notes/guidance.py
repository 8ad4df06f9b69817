from itertools import count

_runs = count()


def write(editor, scope, title="Style", body="Be brief.", **fields):
    return editor.post("notes", scope=scope, title=title, body=body, **fields)


def told(caller, **place):
    """The wording in a brief, in order."""
    return [note["body"] for note in caller.post("brief", **place)["notes"]]


def start(caller, workflow="Review", **record):
    return caller.post("runs", context=f"run-{next(_runs)}", workflow=workflow, **record)["id"]


def article(caller, text="Ship small changes.", **fields):
    return caller.post("articles", title="Handbook", text=text, **fields)["id"]
