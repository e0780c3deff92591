"""The language server, through which an editor shows verdicts as a proof is typed."""
