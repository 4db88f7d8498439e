assistant: Game programmer
user: Puzzle setter
module: wordplay.py
task: >-
  For my puzzle column I keep needing the same three things, and I'd like them in wordplay.py. One is
  is_anagram(first, second), true when two words use the same letters the same number of times, whatever their case;
  is_anagram("Stone", "notes") is True. Another is hide_vowels(text), which swaps every a, e, i, o and u, small or
  capital, for an underscore, so that hide_vowels("Otter") comes out as "_tt_r". And I need is_chain(words) to say
  whether each word starts with the last letter of the word before, as with is_chain(["cat", "toad", "dog"]), which
  is True.
hidden:
  is_anagram: |
    assert is_anagram("Least", "STALE")
    assert not is_anagram("aab", "abb")
    assert not is_anagram("rat", "rats")
  hide_vowels: |
    assert hide_vowels("A quiet Eye") == "_ q___t _y_"
    assert hide_vowels("myth") == "myth"
    assert hide_vowels("") == ""
  is_chain: |
    assert is_chain(["elk", "kid", "deer", "ram"])
    assert not is_chain(["elk", "kid", "ram"])
    assert is_chain(["owl"])
