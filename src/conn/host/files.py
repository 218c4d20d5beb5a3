"""The policy, the settings and the profile as the user edits them. One thread reads the files."""

import asyncio
import contextlib
from concurrent.futures import ThreadPoolExecutor

from conn.audit import events
from conn.control.control import Control
from conn.control.reduction import End
from conn.control.refusal import Refusal
from conn.host.notices import Notices
from conn.host.profiles import Profile, load_profile
from conn.host.startup import Setup
from conn.policy.rules.document import PolicyError
from conn.settings import Settings, load_settings

READ_SECONDS = 5


class Files:
    """Holds what was last read without fault."""

    def __init__(self, setup: Setup, control: Control, notices: Notices) -> None:
        self._spec, self._watcher = setup.spec, setup.policy
        self._control, self._notices = control, notices
        self._thread = ThreadPoolExecutor(1)
        self._turn = asyncio.Lock()
        self._reads: set[asyncio.Task[None]] = set()
        self.policy, self.policy_text = setup.policy.policy, setup.policy.content
        self.policy_error = setup.policy.error
        self.settings, self._settings_error = setup.settings, ""
        self._profile: Profile | None = setup.profile

    async def refresh(self, *, settings: bool = False) -> None:
        """Return once the files have been read anew. No line is judged by a stale policy."""
        done, _ = await asyncio.wait([self._start(settings)], timeout=READ_SECONDS)
        if not done:
            raise Refusal("busy", "the policy file cannot be read in time, so nothing was sent")
        done.pop().result()

    def tick(self) -> None:
        if not self._reads:
            self._start(settings=False)

    def _start(self, settings: bool) -> asyncio.Task[None]:
        task = asyncio.create_task(self._take_in(settings))
        self._reads.add(task)
        task.add_done_callback(self._reads.remove)
        return task

    async def _take_in(self, with_settings: bool) -> None:
        loop, watcher = asyncio.get_running_loop(), self._watcher
        async with self._turn:
            change, profile, settings = await loop.run_in_executor(
                self._thread, self._read, with_settings
            )
            self.policy, self.policy_text = watcher.policy, watcher.content
            self.policy_error = watcher.error
        if change == "reloaded":
            self._control.note(events.PolicyReloaded("conn"))
        elif change == "failed":
            self._control.note(events.PolicyReloadFailed("conn", self.policy_error))
            self._notices.warn(f"{self.policy_error}. The last good policy stays in force.")
        if change != "unchanged":
            self._control.end_reduction(End.POLICY_CHANGED)
        if self._spec.profile and profile != self._profile:
            self._profile = profile
            self._control.end_reduction(End.PROFILE_CHANGED)
        if isinstance(settings, Settings):
            self.settings, self._settings_error = settings, ""
        elif settings and settings != self._settings_error:
            self._settings_error = settings
            self._notices.show(f"{settings}. The last good settings stay in force.")

    def _read(self, with_settings: bool) -> tuple[str, Profile | None, Settings | str | None]:
        """What became of the policy, the profile if it loads, and the settings or their error."""
        folder, profile = self._spec.config_dir, None
        with contextlib.suppress(PolicyError):
            profile = load_profile(folder, self._spec.profile) if self._spec.profile else None
        try:
            settings: Settings | str | None = load_settings(folder) if with_settings else None
        except PolicyError as error:
            settings = str(error)
        return self._watcher.poll(), profile, settings
