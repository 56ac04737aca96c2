# A starter pack. It holds the paper's tagset and only the roots, affixes and rules that the paper shows. The
# paper's own dictionaries (1,895 roots, 19 prefixes, 72 suffixes) are not public.
code: trp
name: Kokborok
source: >-
  Braja Gopal Patra, Khumbar Debbarma, Dipankar Das and Sivaji Bandyopadhyay,
  "Part of Speech (POS) Tagger for Kokborok"

# Table 1, whose first column is the coarse level.
tagset:
  - { tag: NNP, coarse: noun, description: proper noun }
  - { tag: NNC, coarse: noun, description: common noun }
  - { tag: NNV, coarse: noun, description: verbal noun }
  - { tag: PRP, coarse: pronoun, description: personal pronoun }
  - { tag: JJ, coarse: adjective, description: adjective }
  - { tag: DTS, coarse: determiner, description: singular determiner }
  - { tag: DTP, coarse: determiner, description: plural determiner }
  - { tag: PDT, coarse: predeterminer, description: predeterminer }
  - { tag: CC, coarse: conjunction, description: conjunction }
  - { tag: VB, coarse: verb, description: verb root }
  - { tag: VBP, coarse: verb, description: present verb }
  - { tag: VBD, coarse: verb, description: past verb }
  - { tag: VBG, coarse: verb, description: gerund }
  - { tag: PROG, coarse: verb, description: progression }
  - { tag: VBF, coarse: verb, description: future verb }
  - { tag: "*D", coarse: inflector, description: inflector }
  - { tag: QF, coarse: quantifier, description: quantifier }
  - { tag: CD, coarse: cardinal, description: cardinal }
  - { tag: RB, coarse: adverb, description: adverb }
  - { tag: UH, coarse: interjection, description: interjection }
  - { tag: ID, coarse: indeclinable, description: indeclinable }
  - { tag: ON, coarse: onomatope, description: onomatope }
  - { tag: QW, coarse: question, description: question word }
  - { tag: CW, coarse: compound, description: compound word }
  - { tag: UNK, coarse: unknown, description: unknown }
  - { tag: SYM, coarse: symbol, description: symbol }

tokenizer:
  wordInternal: ["'", "-"]

# Section 5.1 ties digits to QF, and symbols to SYM.
patterns:
  - { pattern: '.*\p{Nd}', tag: QF }
  - { pattern: '[\p{P}\p{S}]+$', tag: SYM }

morphology:
  unknown: NNP
  compound: CW

  # Where the paper does not say what an affix means, it has no features.
  prefixes:
    # Glossed "my" in bupha, and "his/her" in bukumuini.
    - { form: bu, takes: NNC, features: { possessed: "yes" } }
    # Mathanglainai is "need to go".
    - { form: ma, takes: VB }

  suffixes:
    - { form: o, takes: VB, gives: VBP, features: { tense: present } }
    - { form: kha, takes: VB, gives: VBD, features: { tense: past } }
    - { form: nai, takes: VB, gives: VBF, features: { tense: future } }
    - { form: wi, takes: VB, gives: VBG, features: { form: gerund } }
    - { form: na, takes: VB, gives: NNV, features: { form: infinitive } }
    - { form: lai, takes: VB }
    - { form: jak, takes: VB }
    - { form: o, takes: PROG, features: { tense: present } }
    - { form: mani, takes: PROG, features: { tense: past } }
    - { form: rok, takes: NNC, features: { number: plural } }
    - { form: ni, takes: [NNC, NNP, PRP, QW], gloss: of, features: { case: genitive } }
    - { form: "no", takes: [NNC, NNP], gloss: to, features: { case: dative } }
    - { form: o, takes: [NNC, NNP], gloss: to }

  context:
    # Section 4.2: "uttor" is a noun, but an adjective in "Uttor Bharato".
    - { choose: JJ, over: NNC, nextTag: NNP }
    # The paper lists "o" twice without a rule. These two only say that an inflector follows its noun.
    - { choose: "*D", previousTag: NNC }
    - { choose: "*D", previousTag: NNP }

  # Of two roots with one form, the first is the default.
  roots:
    - { form: Braja, tag: NNP }
    - { form: pha, tag: NNC, gloss: father }
    - { form: kumui, tag: NNC, gloss: brother-in-law }
    # The paper has khwn + lwng = khwmlwng.
    - { form: khwn, variants: khwm, tag: NNC, gloss: flower }
    - { form: lwng, tag: NNC, gloss: garden }
    - { form: chwla, tag: NNC, gloss: boy }
    - { form: bwrwi, tag: NNC, gloss: girl }
    - { form: charai, tag: NNC, gloss: child }
    - { form: uttor, tag: NNC, gloss: north }
    - { form: uttor, tag: JJ, gloss: north }
    # Ani is "my".
    - { form: ang, variants: a, tag: PRP, gloss: I }
    - { form: nwng, tag: PRP, gloss: you }
    - { form: bo, tag: PRP, gloss: he/she }
    - { form: naithok, tag: JJ, gloss: beautiful }
    - { form: kwchwng, tag: JJ, gloss: bright }
    # Table 1 does not say which determiner has which tag; these follow the glosses.
    - { form: khoroksa, tag: DTS, gloss: a }
    - { form: joto, tag: DTP, gloss: all }
    - { form: bebak, tag: DTP, gloss: every }
    - { form: aa, tag: PDT, gloss: that }
    - { form: o, tag: PDT, gloss: this }
    - { form: o, tag: "*D", gloss: to }
    - { form: rok, tag: "*D", features: { number: plural } }
    - { form: bai, tag: CC, gloss: and }
    - { form: tei, tag: CC, gloss: or }
    - { form: cha, tag: VB, gloss: eat }
    - { form: khai, tag: VB, gloss: do }
    - { form: phai, tag: VB, gloss: come }
    - { form: thang, tag: VB, gloss: go }
    # The paper has hui + jak + hui + jak + wi = hujakhujakwi.
    - { form: hui, variants: hu, tag: VB, gloss: hide }
    - { form: tong, tag: PROG, bound: true, gloss: be }
    - { form: kisa, tag: QF, gloss: less }
    - { form: kwbang, tag: QF, gloss: more }
    - { form: sa, tag: CD, gloss: one }
    - { form: nwi, tag: CD, gloss: two }
    - { form: twrwk, tag: RB, gloss: slow }
    - { form: dakti, tag: RB, gloss: fast }
    - { form: bah, tag: UH, gloss: wow }
    - { form: uh, tag: UH, gloss: huh }
    - { form: haiphano, tag: ID, gloss: still }
    - { form: abonibagwi, tag: ID, gloss: that's why }
    # Shown only doubled: sini-sini, sek-sek, sep-sep.
    - { form: [sini, sek, sep], tag: ON, bound: true }
    - { form: boh, tag: QW, gloss: which }
    - { form: sabo, tag: QW, gloss: who }
