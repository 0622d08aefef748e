"""A hermit's track record: the evaluations and reviews that its site's curator accepted.

A site publishes each file, and one short listing of them all. The listing is only the site's word, so to
verify an entry is to make it again from its file, and then to replay the file's runs.
"""
