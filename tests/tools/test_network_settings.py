import pytest
from tabwire.cdp.errors import UsageError
from tabwire.cdp.files import safe_name
from tabwire.cdp.masks.masks import Masks
from tabwire.tools.config.settings import load_settings
from tabwire.tools.policy.secrets import Secrets


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TABWIRE_HOME", str(tmp_path))


def test_lists_and_ports_as_people_write_them(tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text('attach = 9222\nallow-host = "a.test, b.test"\nattach_header = "X-Key:k"')
    monkeypatch.setenv("TABWIRE_BLOCK_HOST", "c.test d.test")
    settings = load_settings()
    assert (settings.attach, settings.attach_headers) == ("9222", {"X-Key": "k"})
    assert (settings.allow_host, settings.block_host) == (["a.test", "b.test"], ["c.test", "d.test"])
    assert load_settings(attach="localhost:9222").attach == "http://localhost:9222"


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({"attach": "70000"}, "give auto"),
        ({"attach_header": ["Bearer hush"]}, "Name: value"),
        ({"proxy": "ftp://ada:hush@x.test"}, "write the proxy"),
        ({"allow_host": ["a.test/path"]}, "not a host"),
        ({"allow_host": [""]}, "not a host"),
    ],
)
def test_a_bad_setting_is_named_without_its_credential(flags, words):
    with pytest.raises(UsageError, match=words) as error:
        load_settings(**flags)
    assert "hush" not in str(error.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('KEY = "hush"', "needs a host"),
        ("[a.test]\nPIN = 1234", "in quotes"),
        ("[a.test]\nKEY = hush", "not valid TOML"),
    ],
)
def test_a_bad_secrets_file(tmp_path, text, words):
    (path := tmp_path / "secrets.toml").write_text(text)
    with pytest.raises(UsageError, match=words) as error:
        Secrets(path, Masks())
    assert "hush" not in str(error.value)


def test_suggested_file_names_become_plain_ones():
    names = ["../../up.txt", "..\\up", "..", "NUL.txt", "a\nb\u202e.txt", "é" * 300 + ".pdf"]
    assert [*map(safe_name, names)] == ["_.._up.txt", "_up", "download", "_NUL.txt", "a b.txt", "é" * 98 + ".pdf"]
