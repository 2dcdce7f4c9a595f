;;; The names of queries are slots from the start: they print first, and a rule may use them without a type.
(clear-all)
(define-model sentry
  (chunk-type watch post finished attended execution preparation modality recently-retrieved)
  (add-dm (night isa watch post 1 finished 2 attended 3 execution 4 preparation 5 modality 6 recently-retrieved 7)
          (day processor 1 last-command 2 shift 3))
  (chunk-type rest length)
  (define-chunks (nap isa rest length 1 scene-change 2))
  (p look =goal> post 1 ==> +goal> scene-change-value 1 alarm 2)
  (p doze =goal> isa rest attended 1 ==> -goal>))
(dm)
(pprint-chunks nap)
(pp)
