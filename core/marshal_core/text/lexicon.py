"""The ontology's vocabulary, kept current, and text read against it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from marshal_core.model.edits import Edit, Table, touched
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.text import english, stemming
from marshal_core.text.frames import Frames
from marshal_core.text.nouns import Nouns
from marshal_core.text.sentences import Sentence
from marshal_core.text.titles import Titles
from marshal_core.text.tokens import Token, tokenise

LONGEST_NAME = 12  # in words
# After more edits than this, indexing afresh is quicker than following each.
_MOST_FOLLOWED = 500
_KINDS = {Table.CATEGORIES: Kind.CATEGORY, Table.INSTANCES: Kind.INSTANCE}


class Lexicon:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.version = 0  # It goes up whenever a sentence may read differently.
        self._start()

    def start_from(self, other: Lexicon) -> None:
        """Copy the index of the ontology under this one's overlay, which is quicker than indexing afresh."""
        self._nouns = other.nouns.copy_for(self.ontology)
        self._indexing: Iterator[None] = iter(())

    def prepare(self) -> bool:
        """Index a little more. False once there is nothing left to do."""
        return next(self._indexing, False) is None

    @property
    def nouns(self) -> Nouns:
        for _ in self._indexing:
            pass
        return self._nouns

    @cached_property
    def frames(self) -> Frames:
        return Frames(self.nouns)

    @cached_property
    def titles(self) -> Titles:
        return Titles(self.ontology)

    def follow(self, edits: Sequence[Edit]) -> None:
        refs = [Ref(kind, edit.key) for table, kind in _KINDS.items() for edit in table.edits_in(edits)]
        refs += [edit.key for edit in Table.NOTES.edits_in(edits)]
        if "titles" in vars(self):
            for ref in (*refs, *touched(edits)):
                if ref.kind is Kind.PROCEDURE:
                    self.titles.update(ref)
        defining = any(edit.table in (Table.ACTIONS, Table.PREDICATES) for edit in edits)
        if len(refs) > _MOST_FOLLOWED:
            self._start()
        else:
            for ref in refs:
                if ref.kind in _KINDS.values():
                    self._nouns.update(ref)
        if defining or any(ref.kind is not Kind.INSTANCE for ref in refs):
            vars(self).pop("frames", None)
        if defining or refs:
            self.version += 1

    def sentence(self, text: str, is_word: Callable[[str], bool] | None = None) -> Sentence:
        """Given a dictionary, a word that is not in it is taken for the known word that it is close to."""
        typed = [part for token in self._joined(tokenise(text)) for part in self._spelled_out(token)]
        tokens = [self._respelled(token, is_word) for token in typed] if is_word else typed
        sentence = Sentence(tokens, respelled=tokens != typed)
        sentence.name_spans = set(self._names(tokens, Kind.INSTANCE))
        sentence.instance_names = _within(sentence.name_spans)
        sentence.category_names = _within(set(self._names(tokens, Kind.CATEGORY)))
        named = {i for start, end in sentence.name_spans for i in range(start, end) if tokens[i].word != "a"}
        for index, token in reversed(list(enumerate(tokens))):
            if index in named or index in sentence.instance_names or self._is_content(sentence, index):
                sentence.content.add(index)
            if token.stem in self.frames.by_verb and not sentence.is_numbered(index):
                sentence.verbs[index] = token.stem
        return sentence

    def knows(self, stem: str) -> bool:
        return stem in self.frames.words or stem in self.frames.by_verb or self.nouns.knows(stem)

    def _start(self) -> None:
        self._nouns = Nouns(self.ontology)
        self._indexing = self._nouns.build()
        vars(self).pop("frames", None)

    def _is_content(self, sentence: Sentence, index: int) -> bool:
        token = sentence.tokens[index]
        if token.word == "a":  # The article needs a noun after it, and the letter does not.
            lettered = not sentence.is_content(index + 1) or _is_letter(sentence.word(index + 1))
            return lettered or (token.text == "A" and index > 0 and sentence.tokens[index - 1].is_word)
        if token.word in english.FUNCTION_WORDS:
            # As "can" is in "the can", and "first" in "the first tube".
            is_noun = token.word in english.MODALS | {"first", "last"} and sentence.word(index - 1) == "the"
            is_compound = token.hyphenated and english.is_past(sentence.word(index - 1))  # "burned-out"
            return is_noun or is_compound or index in sentence.category_names
        if english.is_adverb(token.word) and not self.knows(token.stem):
            # "Sally stows" and "to Sally", but "Gently stow".
            after = sentence.word(index + 1)
            subject = (
                after in english.MODALS or after in ("", ":") or (after[-1] == "s" and after[-2:] != "ss")
            )
            return token.text.istitle() and (subject or (index > 0 and sentence.tokens[index - 1].is_word))
        return token.is_word

    def _names(self, tokens: Sequence[Token], kind: Kind) -> Iterator[tuple[int, int]]:
        """The longest exact names, from left to right."""
        words, start, called = [token.word for token in tokens], 0, self.nouns.called
        ends = self.nouns.name_ends(words, kind, LONGEST_NAME)
        while ends and start < len(tokens):
            end = next((end for end in reversed(ends.get(start, ())) if _is_name(tokens[start:end])), 0)
            # "On ice" is ice, if there is such a thing, and not a name of its own.
            leads = words[start] in english.PREPOSITIONS and words[start - 1] not in english.DETERMINERS
            if leads and called([word for word in words[start + 1 : end] if word != "the"], kind):
                end = 0
            if end:
                yield start, end
            start = end or start + 1

    def _joined(self, tokens: Sequence[Token]) -> list[Token]:
        """ "tool box" as toolbox and "pre-breathe" as prebreathe, where that is how the ontology has it."""
        joined: list[Token] = []
        for token in tokens:
            last = joined[-1] if joined else token
            word = last.word + token.word
            pair = joined and word.isalpha() and min(len(last.word), len(token.word)) > 1
            if pair and self.knows(stemming.stem(word)) and not self._are_apart(last, token):
                text, stem = last.text + token.text, stemming.stem(word)
                joined[-1] = Token(last.start, token.end, text, word, stem, last.hyphenated)
            else:
                joined.append(token)
        return joined

    def _are_apart(self, first: Token, second: Token) -> bool:
        if first.word in english.FUNCTION_WORDS or first.stem in self.frames.by_verb:
            return True
        return self.knows(first.stem) and self.knows(second.stem)

    def _respelled(self, token: Token, is_word: Callable[[str], bool]) -> Token:
        word = token.word
        if len(word) < 2 or not word.isalpha() or self.knows(token.stem) or word in english.FUNCTION_WORDS:
            return token
        if is_word(word) or is_word(token.stem):
            return token
        meant = self.nouns.speller.meant(word) or self.frames.speller.meant(word)
        return token._replace(word=meant, stem=stemming.stem(meant)) if meant else token

    def _spelled_out(self, token: Token) -> list[Token]:
        """ "FE" as flight and engineer, and "pickup" as pick and up, if the ontology has them so."""
        start, end, text, word, stem, hyphenated = token
        is_initials = text.isupper() and not self.knows(stem) and word not in english.FUNCTION_WORDS
        if is_initials and len(spelled := self.nouns.acronyms.get(word, ())) == 1:
            return [token._replace(word=each, stem=stemming.stem(each)) for each in min(spelled)]
        if 4 < len(word) == end - start < 30 and word not in english.FUNCTION_WORDS and not self.knows(stem):
            for cut in range(3, len(word) - 1):
                left, right = word[:cut], word[cut:]
                whole = left in self.nouns.speller or left in self.frames.speller
                if whole and (len(right) > 2 or right in ("up", "on")) and self.knows(stemming.stem(right)):
                    return [
                        Token(start, start + cut, text[:cut], left, stemming.stem(left), hyphenated),
                        Token(start + cut, end, text[cut:], right, stemming.stem(right)),
                    ]
        return [token]


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isalpha()


def _within(spans: set[tuple[int, int]]) -> set[int]:
    return {index for start, end in spans if end - start > 1 for index in range(start, end)}


def _is_name(tokens: Sequence[Token]) -> bool:
    """Not so for letters that merely run together, as "to p 1" does with top_1."""
    first, last = tokens[0], tokens[-1]
    if len(tokens) == 1:
        return first.word not in english.FUNCTION_WORDS or first.word in ("a", "up", "down", "first", "last")
    glued = first.end + 1 >= tokens[1].start and first.word == "a"
    return (glued or first.word not in ("a", "the", "to", "an")) and last.word not in ("the", "and", "to")
