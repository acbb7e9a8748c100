"""Small files that stand for large tables."""

import gzip
import io
import zipfile

import pyarrow as pa
import pyarrow.parquet

_ODF = "urn:oasis:names:tc:opendocument:xmlns"


def ods(rows, down=1, across=1):
    """A sheet of these rows of text, with each row and cell repeated."""
    cell = (
        f'<table:table-cell table:number-columns-repeated="{across}" office:value-type="string">'
        "<text:p>{}</text:p></table:table-cell>"
    )
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    blanks = row.format(1_000_000, '<table:table-cell table:number-columns-repeated="1024"/>')
    body = "".join(row.format(down, "".join(map(cell.format, cells))) for cells in rows)
    spaces = " ".join(f'xmlns:{name}="{_ODF}:{name}:1.0"' for name in ("office", "table", "text"))
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet1">{body}{blanks}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return stream.getvalue()


def parquet(text, millions):
    table = pa.table({"state": pa.DictionaryArray.from_arrays(pa.repeat(0, 10**6), [text])})
    with pyarrow.parquet.ParquetWriter(stream := io.BytesIO(), table.schema) as writer:
        for _ in range(millions):
            writer.write_table(table)
    return stream.getvalue()


def swollen_gzip():
    """3 GB of text."""
    return gzip.compress(b"a\n" * 5_000_000) * 300


def swollen_zip(stream=None, name="log.csv"):
    stream = stream or io.BytesIO()
    with (
        zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(name, "w") as part,
    ):
        for _ in range(401):
            part.write(bytes(10**6))
    return stream.getvalue()
