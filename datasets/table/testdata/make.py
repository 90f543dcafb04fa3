"""Writes the files in this folder with pandas, pyarrow and openpyxl."""
import datetime
import decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

frame = pd.DataFrame(
    {
        "x": [0.1 + 0.2, None, -1.234],
        "n": pd.array([7, None, -2], dtype="Int64"),
        "g": pd.Categorical(['a,"b"', None, "é"]),
    },
    index=[5, 3, 9],
)
frame.to_parquet("pandas.parquet")
frame.to_excel("pandas.xlsx")

day = datetime.date(2024, 2, 29)
moment = datetime.datetime(2024, 2, 29, 13, 5, 6, 250000)
types = pa.table(
    {
        "bool": [True, None],
        "uint": pa.array([2**64 - 1, None], pa.uint64()),
        "int8": pa.array([-3, None], pa.int8()),
        "single": pa.array([0.1, None], pa.float32()),
        "half": pa.array(np.array([-1.5, np.nan], "float16")),
        "decimal": [decimal.Decimal("-12.50"), None],
        "list": [[1, 2], []],
        "date": [day, None],
        "moment": [moment, None],
        "time": [moment.time(), None],
        "null": [None, None],
    }
)
pq.write_table(types, "types.parquet", compression="zstd", data_page_version="2.0", row_group_size=1, store_schema=False)

book = openpyxl.Workbook()
book.active.title = "Notes"
book.active["A1"] = "See the next sheet"
sheet = book.create_sheet("Data")
sheet["B1"] = "Survey"
for r, row in enumerate([["x", "ok", "day", "id"], [1234.5678, True, day, 7], [0.125, False], [3, True, day, 12]], 3):
    for c, value in enumerate(row, 2):
        sheet.cell(r, c, value).number_format = ["#,##0.00", "General", "mm-dd-yy", "000"][c - 2]
book.save("openpyxl.xlsx")

vectors = np.array([[1, -2.5], [0, 0], [0.25, 4], [8, 16], [3, 5]])
lists = pa.table(
    {
        "id": [10, 20, 30, 40, 50],
        "half": pa.FixedSizeListArray.from_arrays(pa.array(vectors.ravel().astype("float16")), 2),
        "single": pa.array([None, [1, 2, 3], [], [4, None, 6], [7, 8, 9]], pa.list_(pa.float32())),
        "uneven": [[1.0], [1.0, 2.0], [1.0], [1.0], [1.0]],
        "tokens": [[1, 2]] * 5,
    }
)
pq.write_table(lists, "lists.parquet", row_group_size=2, store_schema=False)
np.save("halves.npy", np.asfortranarray(vectors.astype("float16")))
