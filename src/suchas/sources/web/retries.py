"""The one place where a request is sent again: for pages, search providers and wikis alike."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import tenacity

from suchas.sources.web import waiting
from suchas.sources.web.transport import Reply

LONGEST_WAIT = 60.0  # a server that asks for more is left
_LONGEST_IN_ALL = 240.0


@dataclass(frozen=True)
class RetryPolicy:
    tries: int
    first_wait: float  # doubled at each try, unless the server's Retry-After names the wait
    is_busy: Callable[[Reply], bool]
    is_transient: Callable[[BaseException], bool] = lambda error: False

    def send(self, request: Callable[[], Reply], server: str) -> Reply:
        """Call `request` until its reply is not busy. When the tries are spent, the last reply or error stands."""
        back_off = tenacity.wait_exponential(self.first_wait, LONGEST_WAIT)

        def wait(state: tenacity.RetryCallState) -> float:
            has_reply = state.outcome is not None and not state.outcome.failed
            return _last_reply(state).retry_after(default=back_off(state)) if has_reply else back_off(state)

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_result(self.is_busy) | tenacity.retry_if_exception(self.is_transient),
            wait=wait,
            stop=lambda state: (
                state.attempt_number >= self.tries
                or state.upcoming_sleep > LONGEST_WAIT
                or (state.seconds_since_start or 0) + state.upcoming_sleep > _LONGEST_IN_ALL
            ),
            sleep=partial(waiting.sleep, step=f"Waiting for {server}, which is busy"),
            retry_error_callback=_last_reply,
        )
        return retrying(request)


def _last_reply(state: tenacity.RetryCallState) -> Reply:
    assert state.outcome is not None
    return state.outcome.result()
