"""How tables are laid out in Parquet.

Arrays are built straight from buffers, because `pyarrow.array` imports pandas, which takes longer
than a small run does.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from trionfi.runner.format import Columns, ColumnType

GROUP_ROWS = 1 << 17

# Text is handed to the writer as codes and names. Readers see plain strings.
_TEXT = pa.dictionary(pa.int32(), pa.string())
# Columns of `games` that are declared never null, which makes them quicker to write.
_REQUIRED = {"variant", "deal", "lineup", "seat", "strategy", "score", "ended", "moves", "choices", "hands"}
_SAMPLE_BYTES = 1 << 16


def _arrow_type(kind: ColumnType) -> Any:
    return _TEXT if kind == "string" else pa.type_for_alias(kind)


def numbers(values: NDArray[Any], kind: ColumnType, valid: NDArray[np.bool_] | None = None) -> Any:
    """A column of `values`, row by row, with nulls where `valid` is false."""
    data = np.ascontiguousarray(values, kind).ravel()
    mask = None if valid is None or valid.all() else _bits(valid)
    buffer = _bits(data) if kind == "bool" else pa.py_buffer(data)
    return pa.Array.from_buffers(_arrow_type(kind), data.size, [mask, buffer])


def texts(codes: NDArray[Any], names: Sequence[str], valid: NDArray[np.bool_] | None = None) -> Any:
    """A column of the names that `codes` pick."""
    encoded = [name.encode(errors="backslashreplace") for name in names]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    words = pa.StringArray.from_buffers(len(names), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))
    return pa.DictionaryArray.from_arrays(numbers(codes, "int32", valid), words, safe=False)


def constant(value: str | None, kind: ColumnType, rows: int) -> Any:
    """A column with one value, given as text, in every row."""
    if value is None:
        return pa.nulls(rows, _arrow_type(kind))
    if kind == "string":
        return texts(np.zeros(rows, np.int32), [value])
    return numbers(np.full(rows, float(value) if kind == "float64" else int(value)), kind)


def _bits(flags: NDArray[Any]) -> Any:
    return pa.py_buffer(np.packbits(flags.ravel(), bitorder="little"))


def batch(arrays: dict[str, Any], columns: Columns, constants: dict[str, str]) -> Any:
    """Rows with exactly `columns`. Those that neither `arrays` nor `constants` has are null."""
    rows = len(arrays["deal"])
    filled = [
        arrays[name] if name in arrays else constant(constants.get(name), kind, rows)
        for name, kind in columns.items()
    ]
    return pa.RecordBatch.from_arrays(filled, names=list(columns))


def row_groups(source: Any, columns: Columns) -> Iterator[dict[str, Any]]:
    """Those of `columns` that a file has, a row group at a time."""
    present = [name for name in pq.read_schema(source).names if name in columns]
    file = pq.ParquetFile(source, read_dictionary=[name for name in present if columns[name] == "string"])
    for index in range(file.num_row_groups):
        group = file.read_row_group(index, present, use_threads=False)
        if group.num_rows:
            yield {name: group[name].combine_chunks() for name in present}


class Writer:
    """Writes batches to a stream, gathering small ones so that row groups are large and split no batch."""

    def __init__(self, stream: Any, table: str, columns: Columns) -> None:
        self._stream = stream
        self._schema = pa.schema(
            pa.field(name, _arrow_type(kind), nullable=table != "games" or name not in _REQUIRED)
            for name, kind in columns.items()
        )
        self._held: list[Any] = []
        self._rows = 0
        self._file: Any = None

    def __enter__(self) -> "Writer":
        return self

    def write(self, rows: Any) -> None:
        self._held.append(pa.RecordBatch.from_arrays(rows.columns, schema=self._schema))
        self._rows += rows.num_rows
        if self._rows >= GROUP_ROWS * 0.75:
            self._flush()

    def __exit__(self, failed: type[BaseException] | None, *_: object) -> None:
        try:
            if not failed:
                self._flush()
        finally:
            if self._file:
                self._file.close()

    def _flush(self) -> None:
        self._file = self._file or self._open(max(self._held, key=len, default=None))
        if self._rows:
            self._file.write_table(pa.Table.from_batches(self._held).unify_dictionaries(), self._rows)
        self._held, self._rows = [], 0

    def _open(self, sample: Any) -> Any:
        names = self._schema.names
        encodings = {name: "PLAIN" for name in names if sample and _repeats(sample[name])}
        encodings["deal"] = "DELTA_BINARY_PACKED"
        return pq.ParquetWriter(
            self._stream,
            self._schema,
            store_schema=False,
            compression="zstd",
            compression_level=1,
            use_dictionary=[name for name in names if name not in encodings],
            column_encoding=encodings,
            write_statistics=["variant", "deal", "lineup"],
            write_batch_size=GROUP_ROWS,
            max_rows_per_page=GROUP_ROWS,
        )


def _repeats(column: Any) -> bool:
    """Whether zstd alone shrinks these numbers to next to nothing. That is far quicker than a dictionary."""
    if column.type == _TEXT:
        return False
    data = column.buffers()[1][:_SAMPLE_BYTES]
    return bool(pa.compress(data, "zstd").size * 100 < data.size)


def floats(column: Any) -> NDArray[np.float64]:
    """A column of floats that starts its buffers, with NaN for null."""
    mask, data = column.buffers()
    values = np.frombuffer(data, np.float64, len(column))
    if not column.null_count:
        return values
    valid = np.unpackbits(np.frombuffer(mask, np.uint8), count=len(column), bitorder="little")
    return np.where(valid, values, np.nan)
