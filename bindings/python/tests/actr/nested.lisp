(clear-all)
(define-model idler (sgp :v nil))
