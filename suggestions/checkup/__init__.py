"""A checkup looks through one owner's memories and nominates fixes. It changes nothing by itself."""
