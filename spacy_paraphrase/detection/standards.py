"""The two standards by which texts can mean the same.

Under "strict", either text could replace the other, as the same facts or the same request. Under
"loose", they have the same main point, though one may add or omit a detail. A strict
paraphrase is always a loose one too.
"""

from typing import Any, Literal, get_args

from ..errors import SettingError

Standard = Literal["strict", "loose"]
STANDARDS: tuple[Standard, ...] = get_args(Standard)  # The stricter comes first.


def check_standard(value: Any) -> Standard:
    if not isinstance(value, str) or value not in STANDARDS:
        raise SettingError(f'`standard` is {value!r}. Give "strict" or "loose".')
    return STANDARDS[STANDARDS.index(value)]
