"""Keys and signatures made by OpenSSH itself."""

import subprocess

from scripts.toolchains import ssh_keygen


def keygen(*arguments, message=b""):
    command = [ssh_keygen(), *map(str, arguments)]
    return subprocess.run(command, input=message, capture_output=True, check=True).stdout.decode()


def new_key(path, kind="ed25519", passphrase=""):
    keygen("-q", "-t", kind, "-N", passphrase, "-a", 1, "-f", path)
    return path


def fingerprint(key):
    return keygen("-l", "-f", key).split()[1]


def openssh_signature(message, key, namespace, *options):
    return keygen("-Y", "sign", "-n", namespace, "-f", key, *options, message=message)


def openssh_verifies(message, signature, key, namespace):
    allowed, file = key.with_name("allowed_signers"), key.with_name("message.sig")
    allowed.write_text(f"author {key.with_suffix('.pub').read_text()}")
    file.write_text(signature)
    try:
        keygen("-Y", "verify", "-f", allowed, "-I", "author", "-n", namespace, "-s", file, message=message)
    except subprocess.CalledProcessError:
        return False
    return True
