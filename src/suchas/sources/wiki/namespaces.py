"""The names that a wiki accepts for its category namespace. A dump lists only the main one."""

from __future__ import annotations

CATEGORY, TEMPLATE, MODULE = 14, 10, 828

# Each alias, and the languages in which MediaWiki accepts it.
_ALIASES = {
    "分類 分类": "zh lzh gan wuu yue nan cdo hak hsn ii za ami pwn szy tay trv",
    "類 类": "yue",
    "Категория": "uk ab bxr crh kbd mdf mhr mrj rue tt tyv",
    "Категорија Kategorija": "sr sh rsk sgs",
    "Kategori": "sq ace aln bjn gag kiu kl lzz",
    "Kategorie": "li pdc pfl ksh",
    "Categoria": "ext lij mwl nap",
    "Categoría": "lad nah",
    "Catégorie": "ff mg wo",
    "Categorie": "nds-nl srn",
    "Sanat Санат سانات": "kk kaa",
    "رده": "bcc glk mzn",
    "श्रेणी শ্রেণী": "as gom",
    "വി വ വിഭാഗം": "ml",
    "ចំណាត់ក្រុម ចំនាត់ថ្នាក់ក្រុម": "km",
    "Тоба Кадегар": "ce",
    "Төркөм Törkem": "ba tt",
    "Kategoriya": "uz",
    "Kategoriye": "diq",
    "Kategoria": "szl",
    "Categuria": "lmo",
    "Kaurian": "tl",
    "Rang": "ga",
    "ବିଭାଗ": "or",
    "קאטעגאריע": "yi",
}


def category_prefixes(language: str, local_name: str) -> tuple[str, ...]:
    codes = {language.lower(), language.lower().partition("-")[0]}
    aliases = (names.split() for names, languages in _ALIASES.items() if not codes.isdisjoint(languages.split()))
    return tuple(dict.fromkeys(["Category", local_name or "Category", *(name for names in aliases for name in names)]))
