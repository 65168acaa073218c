"""Model endpoints: protocols, retries and what each request cost."""
