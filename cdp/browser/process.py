"""A browser process that cannot outlive ours.

Chrome exits, saving its cookies, when its debugging pipe closes, and the system closes our end
however we die. On Windows a job object lets us kill a stuck one together with its helper processes.
"""

import asyncio
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from io import FileIO

if sys.platform == "win32":
    import msvcrt

    import win32api
    import win32con
    import win32job


class BrowserProcess:
    def __init__(self, command: list[str], environment: dict[str, str] | None = None) -> None:
        self._environment = environment
        chrome_reads, we_write = os.pipe()
        we_read, chrome_writes = os.pipe()
        self.from_chrome, self.to_chrome = FileIO(we_read), FileIO(we_write, "w")
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed by stop()
        try:
            self._process = self._spawn([*command, "--remote-debugging-pipe"], chrome_reads, chrome_writes)
        finally:
            os.close(chrome_reads)
            os.close(chrome_writes)
        self.pid = self._process.pid

    if sys.platform == "win32":

        def _spawn(self, command: list[str], reads: int, writes: int) -> subprocess.Popen[bytes]:
            handles = [msvcrt.get_osfhandle(reads), msvcrt.get_osfhandle(writes)]
            for handle in handles:
                os.set_handle_inheritable(handle, True)
            process = subprocess.Popen(
                [*command, "--remote-debugging-io-pipes={},{}".format(*handles)],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
            )
            self._job = win32job.CreateJobObject(None, "")
            rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
            win32job.AssignProcessToJobObject(self._job, win32api.OpenProcess(rights, False, process.pid))
            return process

        def _kill(self) -> None:
            win32job.TerminateJobObject(self._job, 1)

    else:

        def _spawn(self, command: list[str], reads: int, writes: int) -> subprocess.Popen[bytes]:
            # Chrome wants the pipe on descriptors 3 and 4, which Popen cannot arrange. Its own
            # session keeps a terminal's Ctrl-C from ending it before it has saved the profile.
            return subprocess.Popen(
                ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", *command],
                env=self._environment,
                stdin=reads,
                stdout=writes,
                stderr=self._log,
                start_new_session=True,
            )

        def _kill(self) -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)

    @property
    def exit_code(self) -> int | None:
        return self._process.poll()

    def output(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")

    async def stop(self, grace: float = 2.5) -> None:
        """Ask Chrome to exit by closing its pipe, and kill it if it has not after `grace` seconds."""
        self.to_chrome.close()
        try:
            await asyncio.to_thread(self._process.wait, grace)
        except subprocess.TimeoutExpired:
            self._kill()
            await asyncio.to_thread(self._process.wait)
        self.from_chrome.close()
        self._log.close()
