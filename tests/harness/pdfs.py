"""Small PDFs, written out by hand."""

# With a key that no empty password gives.
_LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"


def pdf(*pages, locked=False, padding=0):
    """Each page is a list of lines. One without any has only a drawing, as a scan has."""
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        "<</Title(Annual report)>>",
    ]
    for n, lines in enumerate(pages):
        shown = "".join(f"({line})' " for line in lines)
        drawing = f"BT /F 10 Tf 14 TL 40 780 Td {shown}ET" if lines else "50 50 200 200 re f"
        fonts = "/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{fonts}/Contents {6 + 2 * n} 0 R>>")
        objects.append(f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream")
    text, offsets = f"%PDF-1.4\n%{' ' * padding}\n", ""
    for number, each in enumerate(objects, 1):
        offsets += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{each}\nendobj\n"
    trailer = f"<</Size {len(objects) + 1}/Root 1 0 R/Info 4 0 R{_LOCK if locked else ''}>>"
    table = f"xref\n0 {len(objects) + 1}\n{0:010} 65535 f \n{offsets}"
    return f"{text}{table}trailer\n{trailer}\nstartxref\n{len(text)}\n%%EOF\n".encode("cp1252")
