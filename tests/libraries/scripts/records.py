# /// script
# dependencies = ["pydantic", "jsonschema==4.26.0", "jinja2==3.1.6", "pyyaml==6.0.5", "sqlalchemy==2.1.10"]
# [tool.hermit]
# capabilities = []
# ///
import sqlite3
from datetime import date

import jinja2
import jsonschema
import sqlalchemy
import yaml
from pydantic import BaseModel, Field, ValidationError
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column


class Order(BaseModel):
    item: str
    count: int = Field(gt=0)
    due: date


class Base(DeclarativeBase):
    pass


class Row(Base):
    __tablename__ = "orders"
    item: Mapped[str] = mapped_column(primary_key=True)
    count: Mapped[int]


given = yaml.safe_load(
    "- {item: <nut>, count: '3', due: 2030-01-02}\n- {item: bolt, count: 4, due: 2030-02-03}"
)
orders = [Order(**each) for each in given]
print(orders[0].model_dump_json())
print(yaml.safe_dump(orders[1].model_dump(), default_flow_style=True), end="")
try:
    Order.model_validate_json('{"item": "pin", "count": 0, "due": "2030-01-01"}')
except ValidationError as error:
    print(error.errors()[0]["msg"])

schema = jsonschema.Draft202012Validator(Order.model_json_schema())
print([error.message for error in schema.iter_errors({"item": 1, "count": 1, "due": ""})])
page = jinja2.Template("{% for each in orders %}<li>{{ each.item }}{% endfor %}", autoescape=True)
print(page.render(orders=orders))

engine = sqlalchemy.create_engine("sqlite:////tmp/orders.db")
Base.metadata.create_all(engine)
with Session(engine) as session:
    session.add_all(Row(item=each.item, count=each.count) for each in orders)
    session.commit()
    print(session.scalar(sqlalchemy.select(sqlalchemy.func.sum(Row.count))))
print(sqlite3.connect("/tmp/orders.db").execute("select item from orders order by count desc").fetchall())
with sqlalchemy.create_engine("sqlite://").connect() as connection:
    print(connection.scalar(sqlalchemy.text("select 6 * 7")))
