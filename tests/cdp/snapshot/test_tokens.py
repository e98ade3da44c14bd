import random

import pytest
from tabwire.cdp.snapshot.tokens import estimate, fit

# Each text with its count in o200k_base.
COUNTED = {
    '- button "Add to cart" [ref=e1234]\n- text: Only 3 left in stock, order soon.': 26,
    "Lentokoneen moottorin apumekaanikko käyttää yhdyssanoja päivittäin": 21,
    "Ngiyakuthanda kakhulu ngokungenamkhawulo uqhubekela phambili": 16,
    "Москва является столицей Российской Федерации": 6,
    "กรุงเทพมหานครเป็นเมืองหลวงของประเทศไทย": 10,
    "東京は日本の首都であり、最大の都市です。": 14,
    "አዲስ አበባ የኢትዮጵያ ዋና ከተማ ናት": 43,
    "🙂👩\u200d👩\u200d👧🇩🇪": 13,
    "9b2f6c1e-07d4-4a3b-8e55-c0ffee12ab34": 27,
}


@pytest.mark.parametrize("text", COUNTED)
def test_the_estimate_is_not_below_the_count(text):
    assert COUNTED[text] <= estimate(text) <= 4 * COUNTED[text]


@pytest.mark.parametrize("seed", range(10))
def test_what_fits_is_within_the_budget(seed):
    rng = random.Random(seed)
    text, budget = " ".join(rng.choices(list(COUNTED), k=100)), rng.randint(20, 500)
    assert budget // 2 < estimate(text[: fit(text, budget)]) <= budget
