"""The workers of one command."""

import time
from contextlib import ExitStack

from trionfi.runner.backends import Backend
from trionfi.runner.backends.choice import check_workers, is_worth_ray
from trionfi.runner.backends.local import one_worker
from trionfi.runner.backends.ray_pool import ray_pool
from trionfi.runner.driving.driver import Driver
from trionfi.runner.driving.progress import milestones, showing_progress
from trionfi.runner.plans.plan import Venue

_TRIAL_SECONDS = 1  # played here before the first estimate is trusted


class Crew(ExitStack):
    """With `for_rounds` they stay from one schedule to the next, until the `with` block ends."""

    def __init__(self, venue: Venue, for_rounds: bool = False) -> None:
        super().__init__()
        check_workers(venue.workers, venue.address)
        self.for_rounds, self._workers, self._address = for_rounds, venue.workers, venue.address
        self._needs_ray = bool(venue.workers or venue.address)
        self._backend: Backend | None = None

    def drive(self, driver: Driver, noun: str, plugins: bool = False) -> None:
        """Play on the workers that were asked for; or else here, and on Ray once the job proves long."""
        began = time.monotonic()

        def is_long() -> bool:
            tried = self._workers is None and time.monotonic() - began > _TRIAL_SECONDS
            return tried and is_worth_ray(driver.schedule.seconds_left())

        with showing_progress(driver.schedule, noun) as progress, ExitStack() as leaving:
            leaving.push(self)
            if not self._needs_ray:
                driver.play(self._hired(plugins), progress, until=is_long)
                if not driver.finished:
                    self.close()
                    self._needs_ray = True
            if not driver.finished:
                driver.play(self._hired(plugins), progress)
            if self.for_rounds and not driver.shards_out:
                leaving.pop_all()

    def _hired(self, plugins: bool) -> Backend:
        if self._backend is None:
            if self._needs_ray:
                self._backend = self.enter_context(ray_pool(self._workers, self._address))
                milestones.debug("ray is up")
            else:
                self._backend = self.enter_context(one_worker(apart=plugins and self._workers is None))
            self.callback(setattr, self, "_backend", None)
        return self._backend
