"""AES for pypdf, which has none without a compiled package. Many PDFs are encrypted, yet need no password.

It only opens files that anyone may open, so it guards no secret and need not run in constant time.
"""

import struct
from functools import cache

from pypdf import _encryption
from pypdf._crypt_providers import crypt_provider

Table = list[int]


def lend_to_pypdf() -> None:
    if crypt_provider[0] == "local_crypt_fallback":
        vars(_encryption).update(REPLACEMENTS)


@cache
def _tables(inverse: bool) -> tuple[Table, list[Table]]:
    """The substitution box, and for each byte of a column its substitution and mixing in one step."""
    powers = [1]
    for _ in range(254):
        last = powers[-1]
        powers.append(last ^ (last << 1) ^ (0x11B if last & 0x80 else 0))
    logs = {value: n for n, value in enumerate(powers)}
    box = []
    for value in range(256):
        flipped = powers[-logs[value]] if value else 0
        spread = flipped ^ flipped << 1 ^ flipped << 2 ^ flipped << 3 ^ flipped << 4
        box.append((spread ^ spread >> 8 ^ 0x63) & 255)
    if inverse:
        box = [box.index(value) for value in range(256)]
    factors = (14, 9, 13, 11) if inverse else (2, 1, 1, 3)
    mixed = [bytes(powers[(logs[value] + logs[f]) % 255] if value else 0 for f in factors) for value in box]
    return box, [[int.from_bytes(column[4 - n :] + column[: 4 - n]) for column in mixed] for n in range(4)]


class _Cipher:
    def __init__(self, key: bytes, inverse: bool) -> None:
        self._inverse = inverse
        self._box, self._mixes = _tables(inverse)
        box, size, constant = _tables(False)[0], len(key) // 4, 1
        words = list(struct.unpack(f">{size}I", key))
        for n in range(size, 4 * (size + 7)):
            word = words[-1]
            if n % size == 0 or (size == 8 and n % 8 == 4):
                word = int.from_bytes(bytes(box[byte] for byte in word.to_bytes(4)))
            if n % size == 0:
                word = (word << 8 & 0xFFFFFFFF | word >> 24) ^ constant << 24
                constant = constant << 1 ^ (0x11B if constant & 0x80 else 0)
            words.append(words[-size] ^ word)
        if inverse:
            p, q, r, s = self._mixes
            inner = (word.to_bytes(4) for word in words[4:-4])
            words[4:-4] = [p[box[a]] ^ q[box[b]] ^ r[box[c]] ^ s[box[d]] for a, b, c, d in inner]
        keys = [int.from_bytes(struct.pack(">4I", *words[n : n + 4])) for n in range(0, len(words), 4)]
        self._keys = keys[::-1] if inverse else keys
        self._shifted = [(n + (-4 if inverse else 4) * (n % 4)) % 16 for n in range(16)]

    def block(self, value: int) -> int:
        p, q, r, s = self._mixes
        state = (value ^ self._keys[0]).to_bytes(16)
        for key in self._keys[1:-1]:
            row, value = [state[n] for n in self._shifted], 0
            for n in (0, 4, 8, 12):
                value = value << 32 | p[row[n]] ^ q[row[n + 1]] ^ r[row[n + 2]] ^ s[row[n + 3]]
            state = (value ^ key).to_bytes(16)
        return int.from_bytes(bytes(self._box[state[n]] for n in self._shifted)) ^ self._keys[-1]

    def chained(self, start: bytes, data: bytes) -> bytes:
        before, done = int.from_bytes(start), bytearray()
        for at in range(0, len(data) - 15, 16):
            given = int.from_bytes(data[at : at + 16])
            made = self.block(given) ^ before if self._inverse else self.block(given ^ before)
            before = given if self._inverse else made
            done += made.to_bytes(16)
        return bytes(done)


class _Streams:
    def __init__(self, key: bytes) -> None:
        self._key = key

    def decrypt(self, data: bytes, *, strict: bool = True) -> bytes:
        plain = _Cipher(self._key, True).chained(data[:16], data[16:])
        return plain[: -plain[-1]] if plain and 0 < plain[-1] <= 16 else plain


REPLACEMENTS = {
    "CryptAES": _Streams,
    "aes_cbc_decrypt": lambda key, start, data: _Cipher(key, True).chained(start, data),
    "aes_cbc_encrypt": lambda key, start, data: _Cipher(key, False).chained(start, data),
    "aes_ecb_decrypt": lambda key, block: _Cipher(key, True).chained(bytes(16), block),
}
