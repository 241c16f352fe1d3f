"""A burn-down remembers what it read of scans, which must never show."""

from datetime import timedelta

import pytest
from django.utils import timezone

from analyzer.report import Rates
from webapp.rates.models import current_rates
from webapp.tracking import burndown


def hours(tracked, rates=None, target=None):
    points = burndown.burn_down([tracked.project], rates or current_rates(), target)
    return [point.hours for point in points]


def test_a_point_has_its_scans_exact_time(tracked):
    whole_second = (timezone.now() - timedelta(days=9)).replace(microsecond=0)
    tracked.rescan({"src/sum.cu": None}, as_of=whole_second)
    points = burndown.burn_down([tracked.project], current_rates())
    assert [point.at for point in points] == [whole_second, tracked.first.as_of]


def test_it_follows_new_scans_earlier_scans_and_edits(tracked):
    [first] = hours(tracked)
    tracked.rescan({"src/sum.cu": None})
    less = tracked.remaining
    assert hours(tracked) == pytest.approx([first, less], abs=0.01) and less < first
    tracked.rescan({"src/sum.cu": None}, as_of=timezone.now() - timedelta(days=9))
    assert hours(tracked) == pytest.approx([less, first, less], abs=0.01)
    tracked.edit("src/rays.ptx", status="wont_port")
    assert hours(tracked) == pytest.approx([less, first, less, tracked.remaining], abs=0.01)


def test_it_follows_rates_and_targets(tracked):
    dearer = Rates(current_rates().values | {"kernels": 1000.0}, "USD")
    asked = [(current_rates(), "mi300"), (dearer, "mi300"), (current_rates(), "rdna3")]
    for rates, target in asked * 2:
        expected = tracked.first.results.get(target=target).hours(rates).likely
        assert hours(tracked, rates, target) == pytest.approx([expected], abs=0.01)
    assert hours(tracked, dearer) > hours(tracked)


def test_it_holds_only_the_projects_asked_for(tracked, scanned):
    alone = hours(tracked)
    other = scanned(tracked.files).project
    both = burndown.burn_down([tracked.project, other], current_rates())
    assert both[-1].hours == pytest.approx(2 * alone[0], abs=0.02)
    assert hours(tracked) == alone
    assert burndown.burn_down([], current_rates()) == []


@pytest.mark.parametrize(("apart", "widened"), [(3, True), (3 * 86_400, False)])
def test_a_chart_of_moments_seconds_apart_has_an_axis_of_days(apart, widened):
    now = timezone.now()
    points = [burndown.Point(now, 9), burndown.Point(now + timedelta(seconds=apart), 8)]
    assert ("range" in burndown.chart(points)["layout"]["xaxis"]) is widened
