import html
import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tabwire.cdp.masks.masks import Masks, Tally
from tabwire.cdp.text import quote as quoted

PASSWORD = 'Tr0ub4dor & "é" 100%\\'


@pytest.mark.parametrize("spell", [str, quote, quote_plus, json.dumps, lambda text: quoted(text, 14)])
def test_a_typed_password_is_hidden_in_every_spelling(spell):
    (masks := Masks()).add_password(PASSWORD)
    assert masks.text(f"<{spell(PASSWORD)}>").replace('"', "").replace("…", "") == "<[masked]>"


def test_an_ordinary_word_is_hidden_only_where_it_is_a_value():
    (masks := Masks()).add_password("password", names=["x"], is_on_page=lambda: True)
    masks.note_request('{"y":"password"}')
    assert masks.text('Forgot your password? ?x=password& {"y":"password"}') == (
        'Forgot your password? ?x=[masked]& {"y":"[masked]"}'
    )
    assert masks.text("?sort=password") == "?sort=password"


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


@pytest.mark.parametrize(
    ("data", "masked"),
    [
        ({"password": 987654, "count": 987654}, {"password": "[masked]", "count": 987654}),
        ({"token": {"value": "a", "expires": 60}}, {"token": {"value": "[masked]", "expires": 60}}),
        ({"tokens": [{"access": "a"}], "max_tokens": 5}, {"tokens": [{"access": "[masked]"}], "max_tokens": 5}),
        ({"body": '{"pin": 12, "n": 1}'}, {"body": '{"pin": "[masked]", "n": 1}'}),
        ([{"name": "password", "value": "a"}], [{"name": "password", "value": "[masked]"}]),
        ({"next": "/in?api_key=a&b=1"}, {"next": "/in?api_key=[masked]&b=1"}),
        ({"query": 'login(user: "u", password: "p")'}, {"query": 'login(user: "u", password: "[masked]")'}),
    ],
)
def test_json_keeps_its_structure(data, masked):
    assert json.loads(Masks().traffic(json.dumps(data))) == masked
    assert json.loads(json.loads(Masks().traffic(json.dumps(json.dumps(data))))) == masked


@pytest.mark.parametrize(
    "text",
    [
        '{"hasPassword": true, "password": null, "passwordPolicy": {"min": 8}, "secretary": "Ann", "key": "a1B2c3D4e5F6g7H8"}',
        '{"nextPageToken": "abc", "token_type": "Bearer", "author": "Ann", "passenger": "Bo", "pinned": 3}',
        "/list?key=release-notes-2027&code=DE&pageToken=abc&spin=1&q=a%40b",
        "http://localhost:3000/users/ann@example.test",
    ],
)
def test_other_data_stays_whole(text):
    assert Masks().traffic(text) == text


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("GET /a?access_token=abc failed.", "GET /a?access_token=[masked] failed."),
        ("(https://x.test/?key=AIzaSyD9x2Kq7LmN4pQ8rT1vW) and", "(https://x.test/?key=[masked]) and"),
        ("/in?next=%2Fa%3Ftoken%3Dabc%26b%3D1&c=2", "/in?next=%2Fa%3Ftoken%3D[masked]%26b%3D1&c=2"),
        ("/?a=1&amp;token=abc&amp;b=2", "/?a=1&amp;token=[masked]&amp;b=2"),
        ("ws://ada:p@ss@x.test/", "ws://ada:[masked]@x.test/"),
        ('Set password=abc and "token": "abc"', 'Set password=abc and "token": "abc"'),
    ],
)
def test_prose_loses_only_the_credentials_in_its_urls(text, masked):
    assert Masks().text(text) == masked == Masks().text(masked)


def test_an_ordinary_secret_is_hidden_as_a_whole_word_or_number():
    masks = Masks()
    masks.add_secret("admin", "{{USER}}")
    masks.add_secret("1234", "{{PIN}}")
    alike = "administrator sysadmin 12345 1234.50 0,1234 "
    tally = Tally(masks)
    assert tally.text(alike + "admin, a%20admin (1234).") == alike + "{{USER}}, a%20{{USER}} ({{PIN}})."
    assert tally.count == 3
    masks.add_secret("123", "{{CVV}}")
    assert masks.text('123 rows, textbox [ref=e123]: "123"') == '123 rows, textbox [ref=e123]: "{{CVV}}"'


def test_a_page_that_is_gone_teaches_no_names():
    (masks := Masks()).add_password("1234", names=["p"], is_on_page=lambda: False)
    masks.note_request("/cart?quantity=1234")
    assert masks.traffic('p=1234&quantity=1234&j={"p":1234}') == 'p=[masked]&quantity=1234&j={"p":"[masked]"}'


def test_the_way_to_a_password_is_none():
    masks = Masks()
    for length in range(1, 13):
        masks.add_password("Summer-2027!"[:length], field="one")
    assert masks.text("Summer-2027 Summer-2027!") == "Summer-2027 [masked]"


ESCAPES = [
    quote,
    quote_plus,
    html.escape,
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
]
AWKWARD = st.text("ab01 \"'<>&,;%+=/\\#é😀\n", min_size=2, max_size=12)


@given(AWKWARD, st.lists(st.sampled_from(ESCAPES), max_size=3))
def test_a_secret_is_hidden_under_any_escapes_and_its_neighbours_are_not(middle, escapes):
    (masks := Masks()).add_secret(secret := f"Qz7{middle}Xk9", "{{S}}")
    texts = [f"<{each}>" for each in (secret, "{{S}}", secret.replace("Xk9", "Xk8"))]
    for escape in escapes:
        texts = [escape(each) for each in texts]
    assert not set("QzXk") & set(masks.text(texts[0]))
    assert masks.text(texts[2]) == texts[2]


@given(st.text('%\\&#;u0123dc8f"=?:{}[]@/ptokenaswr,<>', max_size=60))
def test_any_text_can_be_masked(text):
    assert isinstance(Masks().traffic(text), str)
