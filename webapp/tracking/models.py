"""Statuses, owners, notes, overrides and dismissals, and the work that remains after them.

Change these only through `edits` and `carry`, which hold the project's lock. Deletions take it too,
so the keys that a bulk edit writes need no constraint, which PostgreSQL would check row by row.
"""

from django.db import models
from django.utils import timezone

from webapp.accounts.models import User
from webapp.projects.models import Project
from webapp.scans.models import Result, Scan


class Status(models.TextChoices):
    TODO = "todo", "To do"
    IN_PROGRESS = "in_progress", "In progress"
    PORTED = "ported", "Ported"
    VALIDATED = "validated", "Validated"
    BLOCKED = "blocked", "Blocked"
    WONT_PORT = "wont_port", "Won't port"


class Record(models.Model):
    """One file through all its moves. A file that nobody has touched has none."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="records", db_index=False)
    path = models.TextField()
    digest = models.CharField(max_length=64, help_text="In the last scan that had the file.")
    present = models.BooleanField(default=True, help_text="Whether the latest scan has the file.")
    merged_into = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        related_name="parts",
        db_index=False,
        help_text="The record that combines this one with another of the same file.",
    )

    status = models.CharField(max_length=20, choices=Status, default=Status.TODO)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    notes = models.TextField(blank=True)
    override_hours = models.FloatField(null=True)
    override_reason = models.TextField(blank=True)

    validated_gpu = models.CharField(max_length=100, blank=True)
    validated_scan = models.ForeignKey(
        Scan, models.SET_NULL, null=True, related_name="+", db_index=False, db_constraint=False
    )
    validated_digest = models.CharField(max_length=64, blank=True)

    class Meta:
        # Nothing that a bulk edit sets is indexed, so PostgreSQL can update rows in place.
        indexes = [
            # Not unique: two files may swap names within one scan.
            models.Index(fields=["project", "path"]),
            models.Index(
                fields=["merged_into"],
                name="merged_records",
                condition=models.Q(merged_into__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return self.path

    @property
    def stale(self) -> bool:
        """Whether the file has changed since it was validated."""
        return self.status == Status.VALIDATED and self.digest != self.validated_digest

    def has_open_work(self, open_findings: int) -> bool:
        return (self.status == Status.PORTED or self.stale) and open_findings > 0


STALE = models.Q(status=Status.VALIDATED) & ~models.Q(digest=models.F("validated_digest"))


class _InForce(models.Manager["Dismissal"]):
    def get_queryset(self) -> models.QuerySet["Dismissal"]:
        return super().get_queryset().filter(last_scan=None)


class Dismissal(models.Model):
    """It lapses when its code changes or goes, and holds again if the code returns."""

    record = models.ForeignKey(Record, models.CASCADE, related_name="dismissals")
    fingerprint = models.TextField()
    target = models.CharField(max_length=20, help_text="Where it was seen. It holds on them all.")
    rule = models.TextField()
    symbol = models.TextField()
    reason = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    last_scan = models.ForeignKey(
        Scan, models.CASCADE, null=True, related_name="+", help_text="Where a lapsed one last held."
    )
    last_path = models.TextField(blank=True, help_text="Its file's path in `last_scan`.")
    doubt = models.TextField(blank=True, help_text="Why it has lapsed.")
    reopened = models.TextField(blank=True, help_text="The fingerprint of the finding now open.")

    objects = _InForce()
    with_lapsed = models.Manager["Dismissal"]()

    def __str__(self) -> str:
        return f"{self.rule} on {self.symbol}" if self.symbol else self.rule


DISMISSED = models.Q(dismissals__isnull=False, dismissals__last_scan=None)


class ProjectWorkDone(models.Model):
    """Exists while the work that belongs to no one file is marked done."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return f"Project {self.pk}"


class PartChoice(models.Model):
    """An optional part that is needed, or left out. An undecided one has no row."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="part_choices")
    name = models.TextField()
    choice = models.CharField(max_length=3, choices={"in": "Needed", "out": "Left out"})

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_part_choice")]

    def __str__(self) -> str:
        return f"{self.name}: {self.choice}"


class Activity(models.Model):
    """One change in the log, made to any number of files at once."""

    class Kind(models.TextChoices):
        STATUS = "status"
        OWNER = "owner"
        NOTES = "notes"
        NOTE = "note"
        OVERRIDE = "override"
        DISMISS = "dismiss"
        RESTORE = "restore"
        PROJECT_WORK = "project_work"
        PART_IN = "part_in"
        PART_OUT = "part_out"
        PART_UNDECIDED = "part_undecided"
        MOVED = "moved"
        GONE = "gone"
        RETURNED = "returned"
        STALE = "stale"
        MERGED = "merged"
        ATTACHED = "attached"
        LAPSED = "lapsed"
        HOLDS_AGAIN = "holds_again"
        SCAN_DELETED = "scan_deleted"

    project = models.ForeignKey(Project, models.CASCADE, related_name="activity")
    at = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    who = models.CharField(max_length=150, help_text="The user's name then, or the scan's.")
    kind = models.CharField(max_length=20, choices=Kind)
    value = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    file_count = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "activity"

    def __str__(self) -> str:
        return f"{self.who}: {self.kind}"


class ActivityFile(models.Model):
    """A file that an activity changed, with the value that it had before."""

    activity = models.ForeignKey(
        Activity, models.CASCADE, related_name="files", db_constraint=False
    )
    record = models.ForeignKey(Record, models.CASCADE, related_name="log", db_constraint=False)
    before = models.TextField(blank=True)

    class Meta:
        db_table = "tracking_touch"

    def __str__(self) -> str:
        return self.before


class Remainder(models.Model):
    """A latest scan's totals with tracking applied. Without one, they are as scanned."""

    BULKY = ("summary", "inference")

    result = models.OneToOneField(Result, models.CASCADE, primary_key=True)
    quantities = models.JSONField(help_text="Leaving out the files that have overrides.")
    overrides = models.JSONField(help_text="By path. Their split into phases varies with rates.")
    project_work_done = models.BooleanField(default=False)
    verdict = models.CharField(max_length=20)
    headline = models.TextField()
    revision = models.PositiveIntegerField(
        default=0, help_text="Counts edits that may alter the verdict."
    )
    decided = models.PositiveIntegerField(
        default=0, help_text="The revision of the stored verdict."
    )
    summary = models.JSONField()
    inference = models.JSONField(null=True, help_text="Its quantities, if it has any.")

    def __str__(self) -> str:
        return f"Remainder of result {self.pk}"


class Backlog(models.Model):
    """A large bulk edit that this result's figures do not count yet."""

    result = models.OneToOneField(Result, models.CASCADE, primary_key=True)
    statuses = models.BinaryField(help_text="By path: the status that they count, and the new one.")

    def __str__(self) -> str:
        return f"Backlog of result {self.pk}"


class Reduction(models.Model):
    """How much tracking took off the scanned work, from one moment on. For the burn-down."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    scan = models.ForeignKey(Scan, models.CASCADE, related_name="+")
    target = models.CharField(max_length=20)
    at = models.DateTimeField()
    by_edit = models.BooleanField(help_text="A day's edits share one row; a scan has its own.")
    quantities = models.JSONField()

    class Meta:
        db_table = "tracking_credit"

    def __str__(self) -> str:
        return f"Reduction at {self.at}"
