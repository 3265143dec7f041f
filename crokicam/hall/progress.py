"""What has been reported of one fixture, and the result that it comes to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from crokicam.games.hall import RoundScore
from crokicam.hall.events import CAMERA, Report, Reported, Ruled, Scored
from crokicam.hall.results import Result


@dataclass(frozen=True)
class FixtureProgress:
    rounds: tuple[RoundScore, ...] = ()
    reports: Mapping[str, Report] = field(default_factory=dict)  # by source, since the last ruling
    ruling: Result | None = None
    camera: Reported | None = None  # the camera's latest report, which a ruling does not clear
    ended_at: str = ""

    @property
    def _sure_results(self) -> list[Result]:
        reported = [report.result for report in self.reports.values() if report.is_sure]
        return [self.ruling, *reported] if self.ruling else reported

    @property
    def is_disputed(self) -> bool:
        results = self._sure_results
        return not all(one.agrees_with(other) for one in results for other in results)

    @property
    def result(self) -> Result | None:
        if self.ruling or self.is_disputed:
            return self.ruling
        return max(self._sure_results, key=lambda each: (each.twenties is not None, len(each.rounds)), default=None)

    def after(self, event: Scored | Reported | Ruled, at: str) -> FixtureProgress:
        """Apply an event that was stored at this time."""
        if isinstance(event, Scored):
            return self if event.rounds is None else replace(self, rounds=event.rounds)
        ended = replace(self, ended_at=self.ended_at or at)
        if isinstance(event, Ruled):
            return replace(ended, ruling=event.result, reports={}, rounds=self.rounds if event.result else ())
        if event.source == CAMERA:
            ended = replace(ended, camera=event)
            if self.camera and self.camera.report == event.report:  # or what the organiser overruled would come back
                return ended
        reports = {source: report for source, report in self.reports.items() if source != event.source}
        return replace(ended, reports=reports | ({event.source: event.report} if event.report else {}))
