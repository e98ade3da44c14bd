"""Decisions about text alone: no file is looked at and no request is made."""

import pytest
from tabwire.cdp.errors import Refused
from tabwire.cdp.files import safe_name
from tabwire.cdp.network.addresses import AddressRules
from tabwire.tools.config.settings import Settings
from tabwire.tools.policy import file_access
from tabwire.tools.policy.path_text import file_url_path, windows_refusal

ALLOWED = [r"C:\out", r"\\files\team\out"]
SHARES = [r"\\host\share\x", "//host/share/x", r"/\host\x", r"\\host@SSL\x", r"\\files\team\out\..\x"]
SHARES += [r"\\files\team\outer", r"\\\host\share"]
DEVICES = [r"\\?\C:\out\x", r"\\?\UNC\host\share", r"\\.\pipe\x", "//./C:/x", r"\??\UNC\host\x", "/??/C:/x"]
RESERVED = ["NUL", r"C:\out\con.txt", "aux .txt", "COM¹", "CONIN$", "a.txt:stream", "token.", "token ", r"lpt1\x"]


@pytest.mark.parametrize(("paths", "words"), [(SHARES, "share"), (DEVICES, "device path"), (RESERVED, "reserves")])
def test_windows_is_not_asked_about(paths, words):
    assert [path for path in paths if words not in (windows_refusal(path, ALLOWED) or "")] == []


@pytest.mark.parametrize("path", [r"C:\out\a.txt", r"..\a b\console.txt", "//FILES/Team/out/x", r"\\files\team\out"])
def test_ordinary_windows_paths(path):
    assert windows_refusal(path, ALLOWED) is None


def test_every_way_in_judges_the_text_first(tmp_path, monkeypatch):
    monkeypatch.setenv("TABWIRE_HOME", str(tmp_path))
    files = file_access.FileAccess(Settings())
    monkeypatch.setattr(file_access, "_WINDOWS", True)
    monkeypatch.setattr(file_access, "real_path", lambda path: pytest.fail(f"{path} was looked at"))
    for way in (files.uploadable, files.destination, files.folder, files.profile_folder):
        with pytest.raises(Refused, match="share"):
            way(r"\\host\share\x")
    assert "share" in files.url_refusal("file://host/share/x")


@pytest.mark.parametrize(
    ("url", "windows", "path"),
    [
        ("file://localhost//a/b?c#d", False, "/a/b"),
        (" FILE:\\\\\\a\\%62\n", False, "/a/b"),
        ("file:a/link/%2e%2E/b", False, "/a/b"),
        ("file:////a//../b", False, "/a/b"),
        ("file:///C:/a%20b/../c", True, r"C:\c"),
        ("file://localhost/c|/a", True, r"c:\a"),
        ("file://host/share/x", True, r"\\host\share\x"),
        ("file://///host/share/x", True, r"\\host\share\x"),
    ],
)
def test_a_file_url_is_read_as_chrome_reads_it(url, windows, path):
    assert file_url_path(url, windows=windows) == path


@pytest.mark.parametrize(
    ("url", "windows"), [("file://host/a", False), ("file:///a%2Fb", False), ("file:///%5C%5Chost/a", True)]
)
def test_an_uncertain_file_url_has_no_path(url, windows):
    with pytest.raises(ValueError, match=r"^it "):
        file_url_path(url, windows=windows)


def test_a_download_never_gets_a_reserved_name():
    assert [safe_name(each) for each in ("nul .txt", "CONOUT$", "null.txt")] == ["_nul .txt", "_CONOUT$", "null.txt"]


@pytest.mark.parametrize(
    "url",
    [
        "http:no.test:81",
        "HTTP:/no.test",
        "wss:\\\\\\no.test",
        " ht\ttp://no.test",
        "http://[x@no.test",
        "http://℀@no.test",
    ],
)
def test_a_host_is_found_wherever_chrome_finds_it(url):
    assert "--block-host" in AddressRules(blocked=["no.test"]).refusal(url)
    assert AddressRules(blocked=["other.test"]).refusal(url) is None


@pytest.mark.parametrize("url", ["http://[::1", "https://a.test:99999", "ws://a.test:x", "http://"])
def test_an_unreadable_url_is_refused(url):
    assert "not valid" in AddressRules().refusal(url)
