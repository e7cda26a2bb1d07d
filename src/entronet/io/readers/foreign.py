"""Name a file that is no table for what it is, with the way out."""

import re
from pathlib import Path

from entronet.core.errors import InputError

_FROM_R = "In R, load it and save its matrix with write.csv(as.matrix(x), 'matrix.csv')."
_FROM_ARRAYS = "Normalise the arrays first, or give the series' accession if it is in GEO."
_FROM_READS = "Count the reads first, as with salmon or STAR, and give the folder of its outputs."
KINDS = {
    rb"(?is)(\xef\xbb\xbf)?\s*(<!--.*?-->\s*)*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)": (
        "a web page. The download gave a page in place of the file: use the link to the raw file."
    ),
    rb"version https://git-lfs": "a pointer of Git LFS. Fetch the file itself with 'git lfs pull'.",
    rb"/annex/objects/": "a pointer of git-annex. Fetch the file itself with 'git annex get'.",
    rb"RD[XAB][23]\n|X\n\x00\x00\x00[\x02\x03]|A\n[23]\n\d{6}\n": f"an R object. {_FROM_R}",
    rb"\x80[\x02-\x05]|\x93NUMPY": "a Python object. Load it, and give entronet.infer a frame.",
    rb"MATLAB \d": "a MATLAB file. Save its matrix, with the names, by writetable.",
    rb"\[CEL\]|@\0\0\0\x04\0\0\0|;\x01\0\0\0": f"an Affymetrix CEL file. {_FROM_ARRAYS}",
    rb"IDAT": f"an Illumina IDAT file. {_FROM_ARRAYS}",
    rb'"?ATF"?[\t ]|TYPE\t(text|integer)\t.*\nFEPARAMS': f"one array's scan. {_FROM_ARRAYS}",
    rb"BAM\x01|CRAM[\x02\x03]|@HD\tVN|@SQ\tSN": f"a file of aligned reads. {_FROM_READS}",
    rb"@.*\n[ACGTN]+\r?\n\+|>.*\n[ACGTNacgtn]{20}": f"a file of sequences. {_FROM_READS}",
    rb"&\xfc\x8f\x88|track type=": f"a genome browser's track. {_FROM_READS}",
    rb"%%MatrixMarket": "a matrix without its names. Give the folder with its genes and barcodes.",
    rb"\x89HDF": "an HDF5 file, which can only be the source.",
    rb"%PDF|\{\\rtf": "a document. Find the table as a file of its own.",
    rb"\x89PNG|\xff\xd8\xff": "a picture. Find the table as a file of its own.",
    rb"7z\xbc\xaf|Rar!": "a 7z or RAR archive. Unpack it first.",
    rb"\s*<\?xml": "an XML file. If it is GEO's MINiML, give the series matrix or the accession.",
    rb'\s*(\[\s*)?\{\s*"': "a JSON file. Save the matrix as a table, with genes in rows.",
}


def refuse_foreign(data: bytes, path: Path) -> None:
    for start, kind in KINDS.items():
        if re.match(start, data[:4096]):
            raise InputError(f"{path} is {kind}")
