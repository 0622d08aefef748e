# /// script
# dependencies = ["pytz==2026.6", "babel==2.19.0", "openpyxl==3.1.5", "pypdf==7.4.2"]
# [tool.hermit]
# capabilities = []
# ///
from datetime import datetime

import openpyxl
import pypdf
import pytz
from babel.dates import format_datetime
from babel.numbers import format_currency

noon = pytz.timezone("Asia/Tokyo").localize(datetime(2030, 7, 1, 12))
print(format_datetime(noon, "EEEE d MMMM, HH:mm", tzinfo=pytz.timezone("Europe/Paris"), locale="fr"))
print(format_currency(1234.5, "INR", locale="en_IN"))

book = openpyxl.Workbook()
book.active.append(["nut", 3, "=B1*2"])
book.save("/tmp/orders.xlsx")
print(list(openpyxl.load_workbook("/tmp/orders.xlsx").active.values))

writer = pypdf.PdfWriter()
writer.add_blank_page(200, 100).rotate(90)
writer.add_metadata({"/Title": "Orders"})
writer.write("/tmp/orders.pdf")
reader = pypdf.PdfReader("/tmp/orders.pdf")
print(reader.metadata.title, [page.rotation for page in reader.pages])
