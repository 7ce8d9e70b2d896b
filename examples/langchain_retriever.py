"""Verify against any LangChain retriever. Here it is a vector store in memory."""

from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.vectorstores import InMemoryVectorStore

import claimsift
from claimsift.models.encoder import load_encoder
from claimsift.settings import load_settings


class LocalEmbeddings(Embeddings):
    """claimsift's own encoder, so that this runs without a key. Your store has its embeddings already."""

    def embed_documents(self, texts):
        return load_encoder(load_settings()).encode(texts).tolist()

    def embed_query(self, text):
        return self.embed_documents([text])[0]


store = InMemoryVectorStore(LocalEmbeddings())
store.add_documents(
    [
        # The title says what a document is about, and keeps it from being used against a sibling.
        Document("Weight: 1.2 kg\nCapacity: 1.7 L", metadata={"title": "Tarn K2", "url": "https://tarn.example/k2"}),
        Document("Weight: 1.5 kg\nCapacity: 2 L", metadata={"title": "Tarn K2 Max", "url": "https://tarn.example/max"}),
    ]
)

# For a search engine, set `retriever.metadata = {"public": True}`: private claims are then kept from it.
retriever = store.as_retriever()
report = claimsift.Verifier(retrievers=[retriever]).verify("The Tarn K2 has a capacity of 1.7 L and weighs 1.5 kg.")

for claim in report.claims:
    print(f"{claim.verdict}: {claim.text} {claim.explanation} {claim.evidence[0].url}")
