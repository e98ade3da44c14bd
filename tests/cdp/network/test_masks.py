import json
from urllib.parse import quote, quote_plus

import pytest
from tabwire.cdp.network.masks import Masks
from tabwire.cdp.text import quote as quoted

PASSWORD = 'Tr0ub4dor & "é" 100%\\'


@pytest.mark.parametrize("spell", [str, quote, quote_plus, json.dumps, lambda text: quoted(text, 14)])
def test_a_typed_password_is_hidden_in_every_spelling(spell):
    (masks := Masks()).add_password(PASSWORD)
    assert masks.text(f"<{spell(PASSWORD)}>").replace('"', "").replace("…", "") == "<[masked]>"


def test_an_ordinary_word_is_hidden_only_where_it_is_a_value():
    (masks := Masks()).add_password("password")
    assert masks.text('Forgot your password? ?x=password& {"y":"password"}') == (
        'Forgot your password? ?x=[masked]& {"y":"[masked]"}'
    )
    assert masks.data({"text": "password", "target": "New password"}) == {"text": "[masked]", "target": "New password"}


@pytest.mark.parametrize(
    "text",
    [
        "user%5Bpassword%5D=HIDDEN&author=kept",
        "https://ada:HIDDEN@x.test/?passenger=kept#access_token=HIDDEN",
        '{"newPassword": "HIDDEN\\"HIDDEN", "max_tokens": "kept"}',
        'Content-Disposition: form-data; name="pwd"\r\n\r\nHIDDEN\r\n--kept',
    ],
)
def test_values_that_nobody_typed_are_hidden_by_their_names(text):
    masked = Masks().traffic(text)
    assert "HIDDEN" not in masked
    assert "kept" in masked


def test_reveal_shows_credentials_but_no_password():
    assert Masks().traffic("token=a&password=b", reveal=True) == "token=a&password=[masked]"
    headers = [("Cookie", "a=1; b"), ("Set-Cookie", "a=1; Path=/"), ("X-Api-Key", "k"), ("Authorization", "Basic eA==")]
    assert [value for _, value in Masks().headers(headers)] == [
        "a=[masked]; [masked]",
        "a=[masked]; Path=/",
        "[masked]",
        "Basic [masked]",
    ]
    assert Masks().headers(headers, reveal=True) == headers


def test_headers_that_end_in_key_are_credentials_unless_known_not_to_be():
    secret, plain = (
        ["X-Auth-Key", "x-functions-key", "Cf-Access-Jwt-Assertion"],
        ["Idempotency-Key", "Sec-WebSocket-Key"],
    )
    assert [name for name in secret + plain if Masks().header(name, "value") == "value"] == plain
