/** What the page calls each choice of how to read a data file. Python's messages use a program's names. */
export const CHOICE_LABELS = {
  header_row: "Header row",
  leave_out: "Rows to leave out",
  date_order: "Date order",
  decimal_mark: "Decimal mark",
  encoding: "Encoding",
  types: "Type of …",
};
