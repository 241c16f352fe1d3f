"""Which files or findings a page, an API list or an export covers, read from the URL."""

import hashlib
from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Left
from django.db.models.lookups import Exact
from ninja import Field, Schema
from pydantic import create_model

from analyzer.errors import InputError
from analyzer.estimate.rates import QUANTITIES
from analyzer.report import PHASES
from webapp.assessment import Assessment
from webapp.scans.bundle import mark
from webapp.scans.models import FileRow
from webapp.tracking.models import DISMISSED, STALE, Record, Status
from webapp.ui.words import ACTIONS, HAZARDS, library_name

_SHOW = {
    "": "Files with work",
    "all": "All files read",
    "vendored": "Vendored",
    "generated": "Generated",
}
FLAGS = {
    "open_work": "Ported, with open work",
    "stale": "Stale validation",
    "overridden": "Hours overridden",
    "dismissed": "Findings dismissed",
}
FLAGGED = {
    "open_work": Q(status=Status.PORTED) | STALE,
    "stale": STALE,
    "overridden": Q(override_hours__isnull=False),
    "dismissed": DISMISSED,
}
"""The records behind each flag. Open work also needs an open finding."""
RUNGS = {"found": "Found", "patched": "Patched", "compiles": "Compiles", "tested": "Tests pass"}
_OF_FINDINGS = ("action", "hazard", "library", "rule")
NOBODY = "(nobody)"
"""As an owner. No username has brackets."""


def with_work(rows: QuerySet[FileRow], besides: Q | None = None) -> QuerySet[FileRow]:
    return rows.filter(Q(open_findings__gt=0) | Q(likely__gt=0) | (besides or Q()), scope="own")


def flagged(rows: QuerySet[FileRow], records: QuerySet[Record], flag: str) -> QuerySet[FileRow]:
    if flag == "open_work":
        rows = rows.filter(open_findings__gt=0)
    return rows.filter(has_record(records.filter(FLAGGED[flag])))


def on_ladder(rows: QuerySet[FileRow], records: QuerySet[Record]) -> QuerySet[FileRow]:
    """The files that have or had work, less those that will not be ported."""
    begun = (
        _marked("patched")
        | _marked("compiles")
        | has_record(records.filter(status=Status.VALIDATED))
    )
    return with_work(rows, begun).exclude(has_record(records.filter(status=Status.WONT_PORT)))


def highest_rung(records: QuerySet[Record]) -> Case:
    reached = {
        "tested": has_record(records.filter(status=Status.VALIDATED).exclude(STALE)),
        "compiles": _marked("compiles"),
        "patched": _marked("patched") | has_record(records.filter(Q(status=Status.PORTED) | STALE)),
    }
    return Case(*(When(q, then=Value(name)) for name, q in reached.items()), default=Value("found"))


def on_rung(rows: QuerySet[FileRow], records: QuerySet[Record], rung: str) -> QuerySet[FileRow]:
    return on_ladder(rows, records).filter(Exact(highest_rung(records), rung))


def _marked(rung: str) -> Q:
    return Q(marks__contains=mark("rung", rung))


def has_record(records: QuerySet[Record], path: str = "path") -> Q:
    """Whether a row's file has one of these records."""
    # CASE stops PostgreSQL from making this a join. Just after a bulk edit its statistics are
    # out of date, and the join that it picks compares every file with every record.
    own = Exists(records.filter(path=OuterRef(path)))
    return Q(Case(When(Exists(records), then=own), default=False))


def in_folder(rows: QuerySet[FileRow], folder: str) -> QuerySet[FileRow]:
    # Not `startswith`, which ignores case on SQLite.
    prefix = f"{folder}/"
    return rows.filter(Exact(Left("path", len(prefix)), Value(prefix))) if folder else rows


def _choice(choices: Any, hidden: bool = False, help_text: str = "") -> forms.ChoiceField:
    widget = forms.HiddenInput if hidden else forms.Select
    names = ", ".join(f"`{name}`" for name in dict(choices) if name)
    return forms.ChoiceField(
        choices=choices, widget=widget, required=False, help_text=help_text or names
    )


class FileFilter(forms.Form):
    q = forms.CharField(
        label="Path",
        widget=forms.SearchInput({"placeholder": "Search paths"}),
        required=False,
        help_text="Part of the path.",
    )
    show = _choice(_SHOW, help_text="`all`, `work`, `vendored` or `generated`.")
    action = _choice({"": "Any action"} | {name: word.label for name, word in ACTIONS.items()})
    hazard = _choice({"": "Any hazard"} | {name: word.label for name, word in HAZARDS.items()})
    status = _choice([("", "Any status"), *Status.choices])
    owner = forms.CharField(
        widget=forms.Select, required=False, help_text=f"A username, or `{NOBODY}`."
    )
    # These are set by links from other pages, and shown as chips.
    flag = _choice(FLAGS, hidden=True)
    rung = _choice(RUNGS, hidden=True)
    patch = _choice({"safe": "has fixes"}, hidden=True)
    folder = forms.CharField(widget=forms.HiddenInput, required=False, strip=False)
    rule = forms.CharField(widget=forms.HiddenInput, required=False)
    library = forms.CharField(widget=forms.HiddenInput, required=False)
    part = forms.CharField(widget=forms.HiddenInput, required=False)
    purpose = forms.CharField(widget=forms.HiddenInput, required=False)
    phase = _choice({name: name for name in PHASES}, hidden=True)
    quantity = _choice({name: rate.label for name, rate in QUANTITIES.items()}, hidden=True)
    only = _choice(
        {"findings": "findings"},
        hidden=True,
        help_text="`findings` exports the findings that match, and not their whole files.",
    )

    def __init__(self, query: Mapping[str, Any], assessment: Assessment) -> None:
        super().__init__(query)
        self.assessment = assessment
        if not self.is_valid():
            raise InputError(f"That is not a known value for the filter {', '.join(self.errors)}.")
        self.chosen: dict[str, str] = {k: v for k, v in self.cleaned_data.items() if v}

    def rows(self) -> QuerySet[FileRow]:
        rows, records = self.assessment.rows(), self.assessment.records()
        started = records.exclude(status=Status.TODO)
        asks_for_records = self.chosen.get("owner", NOBODY) != NOBODY or "flag" in self.chosen
        if "show" not in self.chosen and not asks_for_records and "rung" not in self.chosen:
            # Finished work stays in view, or a file would vanish as it was marked.
            rows = with_work(
                rows, has_record(records.exclude(status=Status.TODO, override_hours=None))
            )
        for name, value in self.chosen.items():
            match name:
                case "q":
                    rows = rows.filter(path__icontains=value)
                case "show" if value != "all":
                    rows = rows.filter(scope=value)
                case "folder":
                    rows = in_folder(rows, value)
                case "library" if value == library_name(""):
                    rows = rows.filter(marks__contains=mark(name, ""))
                case "action" | "rule" | "library" | "patch" | "part":
                    rows = rows.filter(marks__contains=mark(name, value))
                case "hazard" | "phase":
                    rows = rows.filter(**{f"{'likely_' * (name == 'phase')}{value}__gt": 0})
                case "status" if value == Status.TODO:
                    rows = rows.exclude(has_record(started))
                case "status":
                    rows = rows.filter(has_record(records.filter(status=value)))
                case "owner" if value == NOBODY:
                    rows = rows.exclude(has_record(records.exclude(owner=None)))
                case "owner":
                    rows = rows.filter(has_record(records.filter(owner__username__iexact=value)))
                case "flag":
                    rows = flagged(rows, records, value)
                case "rung":
                    rows = on_rung(rows, records, value)
                case "purpose":
                    rows = rows.filter(purpose=value)
                case "quantity":
                    rows = rows.filter(quantities__has_key=value)
        return rows

    def checksum(self) -> str:
        """Differs when other files match, so that a bulk edit can keep to those that were shown."""
        keys = list(self.rows().order_by("id").values_list("id", flat=True))
        return hashlib.sha256(repr(keys).encode()).hexdigest()[:16]

    def chips(self) -> list[tuple[str, str]]:
        """The filters that have no control of their own, each with its value in words."""
        return [(name, self._value(name)) for name in self.chosen if self[name].is_hidden]

    def finding_fields(self) -> dict[str, str]:
        """The chosen filters that a single finding can match, with values as findings hold them."""
        fields = {name: self.chosen[name] for name in _OF_FINDINGS if name in self.chosen}
        return fields | ({"library": ""} if fields.get("library") == library_name("") else {})

    def in_words(self) -> str:
        """Empty when nothing narrows the report."""
        words = [
            f"{'path' if name == 'q' else name}: {self._value(name)}"
            for name, value in self.chosen.items()
            if (name, value) != ("show", "all") and name != "only"
        ]
        return f"{self.chosen.get('only', 'files')} with {', '.join(words)}" if words else ""

    def offer_owners(self, people: Mapping[str, str]) -> None:
        """Fill the owner's list with these usernames and names."""
        asked = {self.chosen["owner"]: self.chosen["owner"]} if "owner" in self.chosen else {}
        choices = {"": "Any owner", **asked, NOBODY: "No owner", **people}
        self.fields["owner"].widget.choices = list(choices.items())

    def _value(self, name: str) -> str:
        value = self.chosen[name]
        return str(dict(getattr(self.fields[name], "choices", ())).get(value, value))


_PARAMETERS: dict[str, Any] = {
    name: (str, Field("", description=str(field.help_text)))
    for name, field in FileFilter.base_fields.items()
}


class FileQuery(create_model("Parameters", __base__=Schema, **_PARAMETERS)):  # type: ignore[misc]
    """`FileFilter`'s fields as parameters of the API."""

    def chosen(self) -> dict[str, str]:
        chosen: dict[str, str] = self.model_dump(exclude_defaults=True)
        return chosen | {"show": ""} if self.show == "work" else chosen
