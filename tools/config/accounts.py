"""Whether other people can log in to this machine. Any of them could use a browser's debugging port."""

import getpass
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

if sys.platform == "win32":
    import winreg

    import pywintypes
    import win32net
    import win32netcon
else:
    import pwd

_NO_LOGIN = ("nologin", "false", "true", "sync", "halt", "shutdown")
_LOCAL_SOURCES = ("files", "compat", "systemd", "altfiles", "usrfiles", "extrausers", "mymachines", "/Local/Default")
_NOT_PEOPLE = ("nobody", "nfsnobody", "defaultaccount", "defaultuser0", "wdagutilityaccount", "wsiaccount")


class Account(NamedTuple):
    name: str
    uid: int = 0  # Windows has no uid and no shell.
    shell: str = ""
    disabled: bool = False


class Machine(NamedTuple):
    platform: str
    accounts: Sequence[Account]
    own_names: Sequence[str]  # Ours, and that of whoever ran sudo.
    sources: Sequence[str] = ()  # Where the system looks accounts up.
    first_uid: int = 1000  # Those below belong to services.


def why_shared(machine: Machine | None) -> str | None:
    """None only if nobody else can log in. `machine` is None if its accounts could not be read."""
    if not machine or machine.platform not in ("linux", "darwin", "win32"):
        return "this machine's accounts cannot be listed"
    if directories := [each for each in machine.sources if each not in _LOCAL_SOURCES]:
        return f"this machine takes logins from a directory ({directories[0]})"
    if not machine.accounts:
        return "this machine's accounts cannot be listed"
    if others := [each.name for each in machine.accounts if _is_another_person(each, machine)]:
        return f"another person has an account here ({others[0]})"
    return None


def _is_another_person(account: Account, machine: Machine) -> bool:
    if account.disabled or account.name.lower() in _NOT_PEOPLE:
        return False
    if machine.platform == "win32":
        return account.name.casefold() not in map(str.casefold, machine.own_names)
    own_uids = {each.uid for each in machine.accounts if each.name in machine.own_names}
    is_service = account.uid < machine.first_uid or (machine.platform == "darwin" and account.name.startswith("_"))
    return not is_service and account.uid not in own_uids and PurePosixPath(account.shell).name not in _NO_LOGIN


@cache
def this_machine() -> Machine | None:
    try:
        return _read_machine()
    except OSError, ValueError, subprocess.SubprocessError:
        return None


if sys.platform == "win32":

    def _read_machine() -> Machine:
        try:
            users, _, _ = win32net.NetUserEnum(None, 1, win32netcon.FILTER_NORMAL_ACCOUNT, 0, 1 << 20)
            domain, status = win32net.NetGetJoinInformation()
        except pywintypes.error as error:
            raise OSError(str(error)) from error
        accounts = [Account(u["name"], disabled=bool(u["flags"] & win32netcon.UF_ACCOUNTDISABLE)) for u in users]
        sources = [domain] if status == win32netcon.NetSetupDomainName else []
        if _has_joined_entra():
            sources.append("Entra ID")
        return Machine(sys.platform, accounts, [getpass.getuser()], sources)

    def _has_joined_entra() -> bool:
        try:
            winreg.OpenKey(
                winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\CloudDomainJoin\JoinInfo"
            ).Close()
        except FileNotFoundError:
            return False
        return True

else:

    def _read_machine() -> Machine:
        if sys.platform == "darwin":
            command = ["/usr/bin/dscl", "/Search", "-read", "/", "CSPSearchPath"]
            said = subprocess.run(command, capture_output=True, text=True, check=True, timeout=5).stdout
            sources, first_uid = re.findall(r"/.*\S", said), 500
        else:
            sources = re.sub(r"\[.*?\]", " ", _line_of("/etc/nsswitch.conf", "passwd:")).split()
            first_uid = int(_line_of("/etc/login.defs", "UID_MIN") or 1000)
        is_local = set(sources) <= set(_LOCAL_SOURCES)  # Listing a directory can take minutes.
        accounts = [Account(each.pw_name, each.pw_uid, each.pw_shell) for each in pwd.getpwall()] if is_local else []
        own_names = [each.name for each in accounts if each.uid == os.getuid()]
        return Machine(sys.platform, accounts, [*own_names, os.environ.get("SUDO_USER", "")], sources, first_uid)

    def _line_of(file: str, key: str) -> str:
        """What follows `key` in a system's configuration file."""
        try:
            text = Path(file).read_text(encoding="utf-8", errors="replace")
        except FileNotFoundError:
            return ""
        found = re.search(rf"^\s*{key}([^#\n]*)", text, re.MULTILINE)
        return found[1].strip() if found else ""
