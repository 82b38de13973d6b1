"""Small model files written for these tests, with every construct that the readers accept."""

HTK = r"""~o <HmmSetId> demo <StreamInfo> 1 2 <VecSize> 2<NULLD><USER><DIAGC>
~v "varFloor1" <Variance> 2 0.01 0.02
~u "mean" <Mean> 2 1 2
~v "variance" <Variance> 2 3 4
~m "gaussian" ~u "mean" ~v "variance" <GConst> 6.1
~s "centre" <NumMixes> 3 <Stream> 1
<Mixture> 1 0.25 ~m "gaussian"
<Mixture> 3 0.75 <Mean> 2 -1 -2e0 ~v "variance"
~t "tee" <TransP> 3
0 0.3 0.7
0 0.8 0.2
0 0 0
~h "\311\231" <BeginHMM> <NumStates> 4
<State> 2 <Mean> 2 5 6 <Variance> 2 7 8
<State> 3 ~s "centre"
<TransP> 4
0 1 0 0
0 0.495 0.495 0
0 0 0.5 0.5
0 0 0 0
<EndHMM>
~h sp <BeginHMM> <NumStates> 3 <State> 2 ~s "centre" ~t "tee" <EndHMM>
"""

KALDI = """<TransitionModel>
<Topology>
<TopologyEntry> <ForPhones> 2 3 </ForPhones>
<State> 0 <PdfClass> 0 <Transition> 0 0.75 <Transition> 1 0.25 </State>
<State> 1 </State>
</TopologyEntry>
<TopologyEntry> <ForPhones> 1 </ForPhones>
<State> 0 <PdfClass> 0 <Transition> 2 0.3 <Transition> 0 0.3 <Transition> 1 0.4 </State>
<State> 1 <PdfClass> 1 <Transition> 0 0.5 <Transition> 2 0.5 </State>
<State> 2 </State>
</TopologyEntry>
</Topology>
<Triples> 4
1 0 0
1 1 1
2 0 1
3 0 1
</Triples>
<LogProbs> [ 0 -2.302585 -0.5108256 -1.203973 -1.609438 -0.2231436
-0.1053605 -2.302585 -0.6931472 -0.6931472 ] </LogProbs>
</TransitionModel>
<DIMENSION> 2 <NUMPDFS> 2 <DiagGMM>
<GCONSTS> [ -5 ] <WEIGHTS> [ 1 ] <MEANS_INVVARS> [ 2 1 ] <INV_VARS> [ 2 0.25 ]
</DiagGMM>
<DiagGMM>
<GCONSTS> [ -5 -6 ] <WEIGHTS> [ 0.4 0.6 ]
<MEANS_INVVARS> [ 1 2
3 4 ] <INV_VARS> [ 1 1
0.5 4 ]
</DiagGMM>
"""

KALDI_PHONES = "<eps> 0\nSIL 1\nAA_B 2\nAA_E 3\n#0 4\n"
