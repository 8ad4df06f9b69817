"""Sentences that show how a model spreads its similarities."""

# Each question with its answer. The pairs have nothing to do with each other.
PARAPHRASES = (
    ("When does the bakery open?", "The bread shop lets customers in from seven each morning."),
    ("How do I reset the router?", "Hold the button on the modem for ten seconds to restart it."),
    ("Who fixed the leaking roof?", "A builder from next door repaired the tiles where rain came in."),
    ("Which medicine is she allergic to?", "Penicillin gives her a rash."),
    ("Where did they spend the holidays?", "The family travelled to a Greek island for their summer vacation."),
    ("Why was the train late?", "A signal fault delayed the morning rail service by an hour."),
    ("What is the rent?", "The landlord charges nine hundred a month for the flat."),
    ("Which compiler builds the firmware?", "The embedded code is compiled with clang."),
    ("How did the election turn out?", "Voters gave the mayor a second term."),
    ("What should I plant in the shade?", "Ferns grow well in a garden without much sun."),
    ("When is the chemistry exam?", "Students sit the test on acids and molecules next Thursday."),
    ("Who won the tennis final?", "She took the championship match in three sets."),
)

# Unrelated pairs in other scripts. A model that cannot read them finds them alike.
FOREIGN_STRANGERS = (
    ("今天的天气怎么样", "这家公司去年的利润增加了"),
    ("我的自行车坏了", "他正在学习弹钢琴"),
    ("駅までどうやって行きますか", "昨日は新しい靴を買いました"),
    ("Где находится ближайшая аптека?", "Мой брат играет на гитаре по вечерам."),
)
