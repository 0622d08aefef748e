"""Stands in for OpenSSL, under the real `ssl`. A context can be made and set up, but secures nothing."""

import os

from _limits import SOCKETS, refusing

# Libraries check for a recent OpenSSL when they are imported.
OPENSSL_VERSION, OPENSSL_VERSION_NUMBER = "OpenSSL 3.0.0 (absent from a hermit)", 0x30000000
OPENSSL_VERSION_INFO = _OPENSSL_API_VERSION = (3, 0, 0, 0, 0)
HAS_SNI = HAS_ECDH = HAS_ALPN = HAS_TLSv1 = HAS_TLSv1_1 = HAS_TLSv1_2 = HAS_TLSv1_3 = True
HAS_NPN = HAS_SSLv2 = HAS_SSLv3 = HAS_PSK = False
_DEFAULT_CIPHERS = "DEFAULT"

PROTOCOL_TLS, PROTOCOL_TLSv1, PROTOCOL_TLSv1_1, PROTOCOL_TLSv1_2 = range(2, 6)
PROTOCOL_TLS_CLIENT, PROTOCOL_TLS_SERVER = 16, 17
PROTO_MINIMUM_SUPPORTED, PROTO_MAXIMUM_SUPPORTED = -2, -1
PROTO_SSLv3, PROTO_TLSv1, PROTO_TLSv1_1, PROTO_TLSv1_2, PROTO_TLSv1_3 = range(0x300, 0x305)
CERT_NONE, CERT_OPTIONAL, CERT_REQUIRED = range(3)
ENCODING_PEM, ENCODING_DER = 1, 2
SSL_ERROR_SSL, SSL_ERROR_WANT_READ, SSL_ERROR_WANT_WRITE, SSL_ERROR_WANT_X509_LOOKUP = range(1, 5)
SSL_ERROR_SYSCALL, SSL_ERROR_ZERO_RETURN, SSL_ERROR_WANT_CONNECT, SSL_ERROR_EOF = range(5, 9)
VERIFY_DEFAULT, VERIFY_CRL_CHECK_LEAF, VERIFY_CRL_CHECK_CHAIN, VERIFY_X509_STRICT = 0, 4, 12, 32
VERIFY_X509_TRUSTED_FIRST, VERIFY_X509_PARTIAL_CHAIN = 1 << 15, 1 << 19
OP_NO_SSLv2, OP_LEGACY_SERVER_CONNECT, OP_IGNORE_UNEXPECTED_EOF, OP_ALL = 0, 4, 128, 0x80000050
OP_NO_TICKET, OP_NO_COMPRESSION, OP_CIPHER_SERVER_PREFERENCE = 1 << 14, 1 << 17, 1 << 22
OP_NO_SSLv3, OP_NO_TLSv1, OP_NO_TLSv1_2, OP_NO_TLSv1_1, OP_NO_TLSv1_3, OP_NO_RENEGOTIATION = (
    1 << bit for bit in range(25, 31)
)
HOSTFLAG_NEVER_CHECK_SUBJECT = 32


class SSLError(OSError):
    pass


class SSLCertVerificationError(SSLError, ValueError):
    pass


SSLZeroReturnError, SSLWantReadError, SSLWantWriteError, SSLSyscallError, SSLEOFError = (
    type(f"SSL{name}Error", (SSLError,), {})
    for name in ("ZeroReturn", "WantRead", "WantWrite", "Syscall", "EOF")
)


def _ignore(*args, **kwargs):
    pass


def _setting(name, default):
    """`ssl` sets these through the base class's descriptor."""
    return property(
        lambda self: vars(self).get(name, default), lambda self, value: vars(self).update({name: value})
    )


class _SSLContext:
    def __new__(cls, protocol):
        self = super().__new__(cls)
        if protocol == PROTOCOL_TLS_CLIENT:
            vars(self).update(verify_mode=CERT_REQUIRED, check_hostname=True)
        vars(self).update(protocol=protocol)
        return self

    protocol = _setting("protocol", PROTOCOL_TLS)
    options = _setting("options", OP_ALL)
    verify_mode = _setting("verify_mode", CERT_NONE)
    verify_flags = _setting("verify_flags", VERIFY_DEFAULT)
    check_hostname = _setting("check_hostname", False)
    minimum_version = _setting("minimum_version", PROTO_TLSv1_2)
    maximum_version = _setting("maximum_version", PROTO_MAXIMUM_SUPPORTED)
    _msg_callback = _setting("_msg_callback", None)
    _host_flags, post_handshake_auth, keylog_filename, sni_callback = 0, False, None, None
    load_verify_locations = load_cert_chain = set_default_verify_paths = _ignore
    set_ciphers = set_ecdh_curve = _set_alpn_protocols = _ignore
    _wrap_socket = _wrap_bio = refusing(OSError, SOCKETS)

    def get_ca_certs(self, binary_form=False):
        return []

    def cert_store_stats(self):
        return {"x509": 0, "crl": 0, "x509_ca": 0}


class MemoryBIO:
    read = write = write_eof = refusing(OSError, SOCKETS)


class SSLSession:
    pass


def txt2obj(text, name=False):
    return 0, text, text, text


def get_default_verify_paths():
    return "SSL_CERT_FILE", "", "SSL_CERT_DIR", ""


def RAND_status():
    return True


nid2obj, RAND_add, RAND_bytes = refusing(OSError, SOCKETS), _ignore, os.urandom
