"""Networks of transcripts and of the phone loop; posteriors, recognition, alignment, scoring."""
