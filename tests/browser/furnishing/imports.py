NOTES = b"text,date\nThe loading bay closes at six.,2024-03-04\nThe lift is inspected yearly.,some day\n"


def furnish(team):
    team.ana("POST", "imports", files={"file": ("warehouse.csv", NOTES)})
