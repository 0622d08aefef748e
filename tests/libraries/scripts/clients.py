# /// script
# dependencies = ["requests==2.34.2", "httpx==0.29.0"]
# [tool.hermit]
# capabilities = ["http_get"]
# allowed_domains = ["http://127.0.0.1:9"]
# ///
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

import httpx
import requests

url = sys.argv[1]
with ThreadPoolExecutor() as pool:
    print(list(pool.map(lambda item: requests.get(url, params={"item": item}).json(), ["nut", "bolt"])))
print(httpx.get(url, params={"item": "pin"}).raise_for_status().json())
print(urlopen(f"{url}?item=nail").read().decode())
