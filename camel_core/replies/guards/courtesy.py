"""Thanks and farewells, which can go on for ever in new words and so look like progress."""

import re
from functools import lru_cache

from camel_core.replies.guards.likeness import UNSPACED, figures, words
from camel_core.replies.guards.substance import ASSENT, GLUE, asks_for_a_text

# Beside its good manners, a message with this many words has something to say.
OTHER_WORDS = 6
LONGEST, LONGEST_CLAUSE = 80, 14
_CLAUSE = re.compile(r"[^.!,;:\n。！，、；،।—]+")
# The starts of words, for thanks, its answer, a farewell and a good wish.
_SPACED_CUES = """
    thank|grateful|gratitude|appreciat|obliged|cheers|welcome|pleasure|(?:glad|happy) (?:to|i|that|it|you)
    |(?:good)?bye|farewell|take care|see you|until next|talk (?:soon|later)|all the best
    |best (?:wishes|of luck)|if \\w+ (?:ever )?need|any (?:other|more|further) questions
    |good (?:luck|night)|ha(?:ve|ving) an? \\w+ (?:day|evening|night|week|one)|stay (?:safe|well)|safe travels
    |you too|likewise|any ?time|don't mention|hesitate|feel free|reach out|regards|wish(?:ing)? you
    |thx|no worries|no problem|see ya|catch you|kind of you|in touch|look(?:ing)? forward|until (?:we|then)
    |dank|gern|bitte sehr|tschüss|wiedersehen|alles gute|schönen (?:tag|abend)|bis (?:bald|dann|zum)|ebenso
    |gleichfalls|ursache|viel (?:glück|erfolg)|bedankt|graag gedaan|tot ziens|doei|fijne dag
    |merci|remerci|de rien|en prie|plaisir|revoir|bientôt|bonne (?:journée|soirée|chance)|prenez soin
    |gracias|agrade[zc]|de nada|placer|adiós|hasta (?:luego|pronto|la próxima)|cuíd|buen día|igualmente
    |obrigad|prazer|tchau|adeus|até (?:logo|breve|mais)|grazie|ringrazi|prego|piacere|arrivederci|ciao
    |a presto|buona (?:giornata|serata)|tack|takk|tak\\b|hej då|ha det|kiito|ole hyvä|näkemiin|mukavaa päivää
    |dzięk|do widzenia|miłego dnia|děkuj|nashledanou|köszön|viszlát|mulțum|teşekkür|sağ ?ol|rica ederim
    |hoşça|görüşürüz|iyi günler|terima kasih|sama-sama|sampai jumpa|cảm ơn|tạm biệt|ευχαριστ|αντίο
    |спасибо|благодар|не за что|до (?:свидания|встречи|побачення)|всего (?:доброго|хорошего)|удачи|дяку
    |شكر|عفو|السلامة|اللقاء|ممنون|خداحافظ|תודה|להתראות|धन्यवाद|शुक्रिया|अलविदा|स्वागत|ধন্যবাদ
"""
_UNSPACED_CUES = """
    谢|謝|不客[气氣]|再[见見]|保重|祝[你您]|ありがと|どういたしまして|さようなら|お元気で|お気をつけ|こちらこそ
    |감사|고마|고맙|천만에|안녕히|ขอบคุณ|ยินดี|ลาก่อน
"""
_CUE = re.compile(re.sub(r"\n *", "", rf"(?<!\w)(?:{_SPACED_CUES})|{_UNSPACED_CUES}"))
_COURTESY = frozenset(
    "thanks thank welcome goodbye bye farewell cheers pleasure obliged appreciate appreciated glad "
    "happy care likewise luck day anytime gracias adiós nada obrigado obrigada adeus merci revoir "
    "danke tschüss bitte grazie prego ciao спасибо 谢 再 见".split()
)
_WITH_COURTESY = frozenset(
    "much many take time nice great good wonderful lovely help helping helped could been really "
    "everything see later soon talk best wishes always once more most kind working work none "
    "assistance muchas de muito au beaucoup vielen dank 你 不 客 气".split()
)
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")


def only_courtesy(text: str) -> bool:
    """Stricter than `is_pleasantry`: not one word is anything else."""
    said = set(words(text))
    return bool(said & _COURTESY) and said <= _COURTESY | _WITH_COURTESY | GLUE | ASSENT


@lru_cache(maxsize=256)
def mentions_courtesy(text: str) -> bool:
    return bool(_CUE.search(text.casefold().replace("’", "'")))


@lru_cache(maxsize=256)
def is_aside(text: str, most_words: float = OTHER_WORDS) -> bool:
    """Short, and with no question, figure or code."""
    return _length(text) <= most_words and not figures(text) and not any(mark in text for mark in "?？؟`")


@lru_cache(maxsize=256)
def is_pleasantry(text: str) -> bool:
    """Good manners, with nothing of any weight beside them. An order for a card of thanks is work."""
    if not is_aside(text, LONGEST) or not mentions_courtesy(text) or asks_for_a_text(text):
        return False
    lengths = [_length(clause) for clause in _CLAUSE.findall(text) if mentions_courtesy(clause)]
    polite = sum(length for length in lengths if length <= LONGEST_CLAUSE)
    return polite > 0 and _length(text) - polite <= max(OTHER_WORDS, polite / 2)


def _length(text: str) -> float:
    """In words. A script without spaces takes two or three characters for one."""
    return len(words(text)) - 0.6 * len(_UNSPACED_LETTER.findall(text))
